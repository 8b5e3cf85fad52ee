"""Reading the sources of a study of many series again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from forecasting.data.dataset import Dataset
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.many_series import read_all
from forecasting.data.sharing import shared_change, with_shared_columns
from forecasting.study.fleet_rows import add_to_each
from forecasting.study.misfits import KINDS
from forecasting.study.relabelling import without_columns
from forecasting.study.sources import (
    GivenFiles,
    Source,
    about_data,
    first_options,
    non_default,
    read_again,
    with_fetched,
    with_typed,
)


def replay_each(
    sources: Sequence[Source], chosen: ReadOptions, before: ReadOptions
) -> dict[str, Dataset]:
    """As `replay`, for every series. Those that came without files are the first sources."""
    first, describing = sources[0], about_data(non_default(chosen))
    series: dict[str, Dataset] = {}
    if isinstance(first, GivenFiles):
        asked = first_options(sources, chosen)
        series = read_again(partial(read_all, first.uploads), asked, before).series
    for source in sources[bool(series) :]:
        match source:
            case Dataset():
                series[source.name] = without_columns(source, chosen.ignore)
            case GivenFiles():
                changes = describing | non_default(source.options)
                series, _ = add_to_each(series, source.uploads, changes, KINDS, source.left_out)
            case FetchedWeather():
                change = shared_change(partial(with_fetched, weather=source, chosen=chosen))
                series = {name: change(data) for name, data in series.items()}
            case Rows():
                series = {name: with_typed(data, source) for name, data in series.items()}
    return with_shared_columns(
        {name: replace(d, options=d.options.changed(**describing)) for name, d in series.items()}
    )
