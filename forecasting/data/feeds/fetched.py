"""Fetched weather, kept in UTC so that it can be laid on any clock and step."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import gcd
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.archive import Archive, Issue
from forecasting.data.clock import HOUR, utc_offsets, zone_named
from forecasting.data.dataset import DAY, Dataset, Factor
from forecasting.data.feeds.locations import Location
from forecasting.data.feeds.open_meteo import (
    LEAD_DAYS,
    VARIABLES,
    Answer,
    known_ahead_hours,
    previous,
)
from forecasting.data.merge import Rows

ISSUE_DAYS = len(LEAD_DAYS)


def columns_of(place: Location) -> dict[str, str]:
    """The name of each variable's column."""
    return {name: f"{variable.column} ({place.name})" for name, variable in VARIABLES.items()}


@dataclass(frozen=True, eq=False)
class FetchedWeather:
    """The answers of one fetch. Where they overlap, the later one wins."""

    at: datetime
    answers: tuple[Answer, ...]

    @property
    def places(self) -> list[Location]:
        return list(dict.fromkeys(answer.place for answer in self.answers))

    @property
    def new_columns(self) -> list[str]:
        return [column for place in self.places for column in columns_of(place).values()]

    def only(self, places: Collection[Location]) -> Self:
        return replace(self, answers=tuple(a for a in self.answers if a.place in places))

    def rows_for(self, data: Dataset) -> Rows:
        """The history and the coming days."""
        grid, factors = _Grid.spanning(self.answers, data), {}
        pace = max(timedelta(hours=1) // data.step, 1)
        for column, name, answers in self._columns():
            variable = VARIABLES[name]
            values = grid.values(grid.joined(answers, name), variable.is_mean)
            factors[column] = Factor(values, True, variable.kind, variable.unit, pace=pace)
        empty = np.full(len(grid.utc) * data.slots, np.nan)
        received = self.at.astimezone(zone_named(data.timezone or "UTC")).replace(tzinfo=None)
        return Rows(grid.midnight(0).date(), data.step, empty, factors, received=received)

    def archives_for(self, data: Dataset) -> dict[str, Archive]:
        """The past forecasts of the columns that the data have."""
        grid = _Grid.spanning(self.answers, data)
        return {
            column: tuple(_issues(grid, answers, name, data.archives.get(column, ())))
            for column, name, answers in self._columns()
            if column in data.factors
        }

    def _columns(self) -> Iterator[tuple[str, str, list[Answer]]]:
        for place in self.places:
            answers = [answer for answer in self.answers if answer.place == place]
            yield from ((column, name, answers) for name, column in columns_of(place).items())


@dataclass(frozen=True, eq=False)
class _Grid:
    """Some of a Dataset's days, beside the UTC hours that hold them."""

    data: Dataset
    first_day: int
    hours: Indices  # since 1970
    utc: Array  # in the same hours, by day, step and any hour within a longer step

    @classmethod
    def spanning(cls, answers: Sequence[Answer], data: Dataset) -> Self:
        first = min(answer.first_day for answer in answers)
        stop = max(answer.first_day + answer.days * DAY for answer in answers)
        # Past forecasts were issued up to a week before the first time that they are for.
        start_day = max((first - data.first_day).days - ISSUE_DAYS, 0)
        days = max((stop - data.first_day).days - start_day, 1)
        step = data.step_seconds
        fine = gcd(step, HOUR) if step > HOUR else step
        start = int(data.time(start_day * data.slots).timestamp())
        wall = start + np.arange(0, days * 24 * HOUR, fine)
        utc = (wall - utc_offsets(wall, data.timezone or "UTC")) / HOUR
        hours = np.arange(int(utc[0]) - 1, int(utc[-1]) + 3)
        return cls(data, start_day, hours, utc.reshape(days, data.slots, -1))

    def midnight(self, day: int) -> datetime:
        return self.data.time((self.first_day + day) * self.data.slots).to_pydatetime()

    def joined(self, answers: Sequence[Answer], name: str) -> Array:
        hourly = np.full(len(self.hours), np.nan)
        for answer in (answer for answer in answers if name in answer.values):
            values = answer.values[name]
            places = answer.first_hour - self.hours[0] + np.arange(len(values))
            kept = (places >= 0) & (places < len(hourly)) & ~np.isnan(values)
            hourly[places[kept]] = values[kept]
        return hourly

    def values(self, hourly: Array, is_mean: bool, days: slice = slice(None)) -> Array:
        """Straight lines between the hours. A mean moves to the start of its hour."""
        return np.interp(self.utc[days], self.hours - is_mean, hourly).mean(axis=2).ravel()


def _issues(grid: _Grid, answers: Sequence[Answer], name: str, held: Archive) -> Iterator[Issue]:
    """For each midnight, the freshest values that had certainly been published by then.

    A day on which the study kept that morning's own forecast needs none.
    """
    leads = {day: grid.joined(answers, previous(name, day)) for day in reversed(LEAD_DAYS)}
    if all(np.isnan(values).all() for values in leads.values()):
        return
    mornings = {issue.at.date() for issue in held if not issue.is_stated}
    for day, midnight in enumerate(grid.utc[:, 0, 0]):
        at = grid.midnight(day)
        if at.date() in mornings or grid.data.position(at) > grid.data.end:
            continue
        first = int(midnight) - grid.hours[0]
        near = slice(first, first + 24 * ISSUE_DAYS)
        ahead, hourly = grid.hours[near] - midnight, np.full(len(grid.hours), np.nan)
        for lead_day, values in leads.items():
            is_out = (ahead <= known_ahead_hours(lead_day)) & ~np.isnan(values[near])
            np.copyto(hourly[near], values[near], where=is_out)
        issued = grid.values(hourly, VARIABLES[name].is_mean, slice(day, day + ISSUE_DAYS))
        if (given := np.flatnonzero(~np.isnan(issued))).size:
            yield Issue(at, at, issued[: given[-1] + 1])
