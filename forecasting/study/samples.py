"""The samples as studies."""

from dataclasses import replace
from functools import cache

from forecasting.data.reading.uploads import as_uploads
from forecasting.data.samples import FLEET_TOTAL, SAMPLES, load_fleet, load_sample
from forecasting.study.study import Study


@cache
def sample_study(name: str) -> Study:
    """For looking at. It is never changed or saved."""
    if SAMPLES[name].options.series:
        return replace(copy_of_sample(name), name=SAMPLES[name].title)
    return Study(load_sample(name), SAMPLES[name].options)


def copy_of_sample(name: str) -> Study:
    """With the sample's file, so that it can be read in other ways."""
    sample = SAMPLES[name]
    data = load_fleet(name) if sample.options.series else load_sample(name)
    study = Study.of_files(as_uploads(sample.path), sample.options, data)
    if study.is_fleet:
        study = study.with_limits(sample.limits).with_total(FLEET_TOTAL)
    return replace(study, name=f"{sample.title} (copy)")
