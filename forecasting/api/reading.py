"""Reading files."""

from typing import Any

from forecasting.api.arguments import Source, Words, listed, opened, warn
from forecasting.data.dataset import Dataset
from forecasting.data.reading.doubts import doubt_notes
from forecasting.study.feed import fed


def read(source: Source, *, place: Words = (), accept: Words = (), **options: Any) -> Dataset:
    """Read load and its factors onto a regular grid. Doubts about the reading are warnings.

    Parameters
    ----------
    source
        A path, a DataFrame, or a list of them, of which the first may be a study's path. Or a
        `Dataset` or a `Study`.
    place
        A place's name or "LAT,LON", or several. Their weather is fetched.
    accept
        Add files to a study though they were questioned: "dates", "scale" or "clock".
    **options
        The shell's file options, each proposed when left out.

        - Columns: `load`, `time`, `issued`, `known`, `ignore`, `rivals`, `sheet`, `series`.
        - Text: `encoding`, `dates`, `decimal`.
        - Clocks: `stamps`, `step`, `timezone`, `file_timezone`, `weather_timezone`,
          `weather_shift`.
        - Units: `meter`, `unit`, `file_unit`, `temperature_unit`.
        - Days: `country`, `holidays`, `workdays`, `exclude`.

    Examples
    --------
    >>> data = forecasting.read("sample_data/victoria.csv", country="AU-VIC", unit="MW")
    >>> data.slots, list(data.factors)
    (48, ['temperature'])
    """
    study, files = opened(source, options, accept)
    study = files.seen_with(study)[0]
    if place:
        study, notes = fed(study, listed(place))
        warn(notes)
    if not isinstance(source, Dataset):
        warn(doubt_notes(study.data))
    return study.data
