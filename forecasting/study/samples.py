"""The samples as studies."""

from dataclasses import replace
from functools import cache

from forecasting.data.reading.keeping import as_uploads
from forecasting.data.samples import SAMPLES, load_sample
from forecasting.study.study import Study


@cache
def sample_study(name: str) -> Study:
    """For looking at. It is never changed or saved."""
    return Study(load_sample(name), SAMPLES[name].options)


def copy_of_sample(name: str) -> Study:
    """With the sample's file, so that it can be read in other ways."""
    sample = SAMPLES[name]
    study = Study.of_files(as_uploads(sample.path), sample.options, load_sample(name))
    return replace(study, name=f"{sample.title} (copy)")
