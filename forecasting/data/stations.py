"""Several weather stations as one, each weighted by how well it explains this load."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.data.archive import Archive, Issue, as_of
from forecasting.data.dataset import WEATHER_KINDS, Dataset
from forecasting.data.reading.units import without_unit
from forecasting.data.reading.vocabulary import meaning, words
from forecasting.data.station_weights import learnt_weights

# Words that make another quantity of a column, and not another place.
QUALIFIER = re.compile(
    r"max\w*|min|minimum|high\w*|low|lowest|mean|avg|average|wet|dry|feels?|apparent|gusts?|soil"
    r"|direct|diffuse|normal|global|dir|direction|speed|[uv]|mid|total|lag\w*|prev\w*|copy|obs\w*"
    r"|actual|forecast\w*|fcst|smooth\w*|\d+c?m|.*(最高|最低|平均).*"
)
RELEARN_DAYS = (364, 91, 28, 7, 1)  # the weights change at such intervals, so warm starts last
LEAST_CORRELATION = 0.3  # the correlation of each station with their mean


@dataclass(frozen=True)
class Station:
    column: str
    name: str


def station_groups(data: Dataset) -> dict[str, list[Station]]:
    """Known-ahead weather columns that differ only in a place, by the name that they share."""
    groups: dict[tuple[str, str, str], list[Station]] = defaultdict(list)
    for column, factor in data.factors.items():
        if factor.is_known_weather:
            quantity, place = _quantity_and_place(column, factor.kind)
            groups[quantity, factor.kind, factor.unit].append(Station(column, place))
    return {
        quantity: stations
        for (quantity, *_), stations in groups.items()
        if len(stations) > 1 and all(s.name for s in stations) and quantity not in data.factors
    }


def weighted(data: Dataset, origin: int) -> Dataset:
    """With one column in place of each group of stations. Only what precedes `origin` counts."""
    if not (groups := station_groups(data)):
        return data
    days = origin // data.slots
    every = next(length for length in RELEARN_DAYS if 3 * length <= days or length == 1)
    until = (days - 1) // every * every * data.slots
    factors, archives = dict(data.factors), dict(data.archives)
    learnt: dict[tuple[str, ...], Array] = {}
    # The load shows best where its temperature comes from, and the other weather follows that.
    for quantity in sorted(
        groups, key=lambda q: factors[groups[q][0].column].kind != "temperature"
    ):
        columns, places = zip(*((s.column, s.name) for s in groups[quantity]), strict=True)
        values = np.array([data.trusted_values(column) for column in columns])
        if not _are_alike(values[:, :until]):
            continue
        if places not in learnt:
            learnt[places] = learnt_weights(data, values[:, :until])
        blend = _Blend(learnt[places], _offsets(values[:, :until]))
        first, pace = factors[columns[0]], max(factors[column].pace for column in columns)
        stations = dict(zip(columns, blend.weights.tolist(), strict=True))
        factors = {name: factor for name, factor in factors.items() if name not in columns}
        factors[quantity] = replace(first, values=blend.of(values), pace=pace, stations=stations)
        if any(own := [archives.pop(column, ()) for column in columns]):
            archives[quantity] = blend.of_archives(own, data.step)
    return replace(data, factors=factors, archives=archives)


def weights_table(data: Dataset) -> pd.DataFrame:
    """Of weighted data: a row for each station, heaviest first, and a column for each quantity."""
    columns = {
        name: {
            _quantity_and_place(column, f.kind)[1]: 100 * weight
            for column, weight in f.stations.items()
        }
        for name, f in data.factors.items()
        if f.stations
    }
    table = pd.DataFrame(columns).rename_axis("station")
    return table.sort_values(list(table), ascending=False) if columns else table


def weights_sentences(data: Dataset) -> list[str]:
    sentences: dict[str, str] = {}
    for name, weights in weights_table(data).items():
        heavy = weights[weights >= 0.5].sort_values(ascending=False)
        listed = ", ".join(f"{station} {weight:.0f}%" for station, weight in heavy.items())
        sentences.setdefault(listed, f"The stations' weights for {name}, from the load: {listed}.")
    return list(sentences.values())


@dataclass(frozen=True, eq=False)
class _Blend:
    weights: Array
    offsets: Array  # each station's usual difference from the others, for when it is missing

    def of(self, values: Array) -> Array:
        """Stations are rows. Where some are missing, the others make up for them."""
        present = ~np.isnan(values)
        weights = (self.weights[:, None] + 1e-9) * present
        total = np.where(present, values - self.offsets[:, None], 0) * weights
        with np.errstate(invalid="ignore"):
            return total.sum(axis=0) / weights.sum(axis=0) + self.weights @ self.offsets

    def of_archives(self, archives: Sequence[Archive], step: timedelta) -> Archive:
        """An issue whenever any station has one, from what each had issued by then."""
        by_time = defaultdict(list)
        for issue in (issue for archive in archives for issue in archive):
            by_time[issue.at].append(issue)
        blended = []
        for at, issues in sorted(by_time.items()):
            start = min(issue.start for issue in issues)
            steps = max((issue.start - start) // step + len(issue.values) for issue in issues)
            values = np.array([as_of(archive, at, start, steps, step) for archive in archives])
            blended.append(Issue(at, start, self.of(values), issues[0].is_stated))
        return tuple(blended)


def _quantity_and_place(column: str, kind: str) -> tuple[str, str]:
    """A column's quantity and its place, as in `temperature (Austin)` or `Austin_temp`."""
    bracketed = re.fullmatch(r"(.+) \((.+)\)", column)
    if bracketed and without_unit(column) == column and not _is_qualifier(bracketed[2]):
        return bracketed[1], bracketed[2]
    parts = _tokens(without_unit(column))
    quantity = [p for p in parts if meaning(p) in WEATHER_KINDS or QUALIFIER.fullmatch(p)]
    if not any(
        meaning(part) == kind for part in quantity
    ):  # a name of two words, such as "dry bulb"
        pairs = (pair for pair in pairwise(parts) if meaning(" ".join(pair)) == kind)
        quantity = list(dict.fromkeys([*next(pairs, parts), *quantity]))
    return " ".join(quantity), " ".join(part for part in parts if part not in quantity).title()


def _is_qualifier(text: str) -> bool:
    return all(QUALIFIER.fullmatch(part) or part == "z" for part in _tokens(text))


def _tokens(text: str) -> list[str]:
    """Its words. A height such as `10 m` is one."""
    return re.sub(r"\b(\d+) (c?m)\b", r"\1\2", words(text)).split()


def _are_alike(values: Array) -> bool:
    table = pd.DataFrame(values.T[-20_000:]).dropna(axis="columns", how="all")
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = table.corrwith(table.mean(axis=1)).dropna()
    return bool(len(correlations) and (correlations > LEAST_CORRELATION).all())


def _offsets(values: Array) -> Array:
    table = pd.DataFrame(values.T)
    return table.sub(table.mean(axis=1), axis=0).mean().fillna(0).to_numpy()
