"""A scenario's forecast, from an outlook's fitted models and with no refit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import SettingError
from forecasting.data.dataset import TEMPERATURES, Dataset, Factor
from forecasting.data.stations import station_groups
from forecasting.data.view import View
from forecasting.methods.bands import LEVELS
from forecasting.methods.limits import lowest
from forecasting.outlook.coverage import known_ahead
from forecasting.outlook.hours import in_hours, share, span
from forecasting.outlook.notices import range_notices
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Day
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.weather_error import is_weather, per_celsius


@dataclass(frozen=True, eq=False)
class Outcome:
    """The forecast under a scenario: the model's, plus added load, plus the manual edit."""

    base: Outlook
    scenario: Scenario
    model: Array
    added: dict[str, Array]
    edit: Array
    spread: Array  # of its errors, against the base's, before any growth
    notices: tuple[str, ...]

    @cached_property
    def forecast(self) -> Array:
        return self.model + sum(self.added.values()) + self.edit

    @property
    def differences(self) -> dict[str, Array]:
        """Whatever moves it from the base, by cause. They add up to the whole difference."""
        causes = {"Model's response": self.model - self.base.model, **self.added}
        causes["Manual edit"] = self.edit - self.base.edit
        return {
            name: difference
            for name, difference in causes.items()
            if np.nan_to_num(difference).any()
        }

    @cached_property
    def days(self) -> tuple[Day, ...]:
        return self.base.days_of(self.forecast, self._errors(self.base.errors))

    def quantiles(self, levels: tuple[float, ...] = LEVELS) -> Array:
        return self.forecast + self._errors(self.base.quantiles(levels) - self.base.forecast)

    def _errors(self, of_base: Array) -> Array:
        """The base's errors at this scenario's size, short of taking the model below zero."""
        room = lowest(self.base.groups[0].run.view) - self.model
        return np.maximum(of_base * self.spread, room) * (1 + self.scenario.growth / 100)


def what_if(base: Outlook, scenario: Scenario) -> Outcome:
    asked, scenario = scenario, _for_weighted(base.data, scenario)
    check_scenario(base.data, scenario)
    runs, step = [group.run for group in base.groups], base.data.step
    views = [changed_view(base, run.view, scenario) for run in runs]
    model, notices = base.model, []
    spread: Array = np.ones(base.horizon)
    if causes := dict(_causes(scenario)):
        pairs = list(zip(runs, views, strict=True))
        own = base.joined(run.predict(view) for run, view in pairs)
        model = np.maximum(own + base.reconciling, lowest(runs[0].view))
        spread = base.joined(run.error_ratio(view) for run, view in pairs)
        notices = [text for view in views for text in range_notices(view)]
        notices += _unanswered(base, causes, own)
    edit = base.edit + in_hours(scenario.edit, base.times, step)
    added = scenario.added(model, base.times, step)
    fresh = tuple(text for text in dict.fromkeys(notices) if text not in base.notices)
    return Outcome(base, asked, model, added, edit, spread, fresh)


def adjustable(data: Dataset) -> list[str]:
    """The factors that a scenario can shift or scale."""
    return [name for name in known_ahead(data) if not data.factors[name].categories]


def check_scenario(data: Dataset, scenario: Scenario) -> None:
    """Refuse one that names a factor or a day which the data do not have."""
    for name in (*scenario.shift, *scenario.scale):
        if name not in (*adjustable(data), *station_groups(data)):
            raise SettingError(
                f"'{scenario.name}' changes '{name}', which is not a number known ahead. "
                f"Those are: {', '.join(adjustable(data)) or 'none'}."
            )
    if day := scenario.weather_from:
        seen = [
            data.cleaned_factors[name].trusted[max(data.position(day), 0) :][: data.slots]
            for name in adjustable(data)
            if is_weather(data.factors[name])
        ]
        if day < data.first_day or not seen or any(2 * s.sum() < data.slots for s in seen):
            raise SettingError(
                f"'{scenario.name}' borrows the weather of {day:%d %b %Y}, which the data lack."
            )


def _for_weighted(data: Dataset, scenario: Scenario) -> Scenario:
    """A change at one station moves the mix of stations by that one's weight."""
    shift, scale = dict(scenario.shift), dict(scenario.scale)
    for name, factor in data.factors.items():
        for column, weight in factor.stations.items():
            if column in shift:
                shift[name] = shift.get(name, 0) + weight * shift.pop(column)
            if column in scale:
                scale[name] = scale.get(name, 1) + weight * (scale.pop(column) - 1)
    return scenario.model_copy(update={"shift": shift, "scale": scale})


def changed_view(base: Outlook, view: View, scenario: Scenario) -> View:
    day = base.days[base.first_whole]
    if scenario.day != "unchanged":
        chosen = ([day.date], []) if scenario.day == "holiday" else ([], [day.date])
        view = replace(view, calendar=view.calendar.edited(*chosen))
    changes = {}
    for name, factor in view.known.items():
        values = factor.values.copy()
        midnight = base.data.position(day.date)
        if scenario.weather_from and is_weather(factor) and midnight < len(values):
            start = base.data.position(scenario.weather_from)
            borrowed = base.data.cleaned_factors[name].values[start : start + view.slots]
            values[midnight : midnight + view.slots] = borrowed
        values = values[view.origin :]
        change = values * (scenario.scale.get(name, 1) - 1) + scenario.shift.get(name, 0)
        if factor.kind in TEMPERATURES:
            change += scenario.temperature * per_celsius(factor)
        if change.any():
            times = base.data.times(view.origin, view.origin + len(values))
            values = _possible(
                factor, values + change * share(times, view.step, *span(scenario.hours))
            )
        changes[name] = values
    return view.with_ahead(changes)


def _possible(factor: Factor, values: Array) -> Array:
    if factor.kind == "humidity":
        return np.clip(values, 0, max(100, factor.values.max()))
    return np.maximum(values, 0) if factor.kind in ("wind", "solar", "rain") else values


def _causes(scenario: Scenario) -> Iterator[tuple[str, Scenario]]:
    """Each change that the model is asked about, as a scenario of its own."""
    hours = scenario.hours
    if scenario.temperature:
        yield "temperature", Scenario(temperature=scenario.temperature, hours=hours)
    for name in scenario.shift | scenario.scale:
        shift, scale = scenario.shift.get(name, 0), scenario.scale.get(name, 1)
        if (shift, scale) != (0, 1):
            yield name, Scenario(shift={name: shift}, scale={name: scale}, hours=hours)
    if scenario.weather_from:
        yield "the weather", Scenario(weather_from=scenario.weather_from)
    if scenario.day != "unchanged":
        yield "the kind of day", Scenario(day=scenario.day)


def _unanswered(base: Outlook, causes: dict[str, Scenario], model: Array) -> Iterator[str]:
    """Say which changes leave the forecast as it was, and whether the method is the reason."""
    day = base.days[base.first_whole]
    run = base.run_at(day.start)
    before, number = run.view, day.start // base.data.slots
    for cause, alone in causes.items():
        view = changed_view(base, before, alone)
        same_day = (
            view.holiday[number] == before.holiday[number]
            and view.day_off[number] == before.day_off[number]
        )
        if same_day and all(np.array_equal(v, before.ahead[n]) for n, v in view.ahead.items()):
            if alone.day != "unchanged":
                yield f"{day.label} is a {alone.day} already."
            elif alone.weather_from != day.date:
                yield f"Changing {cause} does nothing on {day.label}: there is none to change."
            continue
        answer = model if len(causes) == len(base.groups) == 1 else run.predict(view)
        metered = base.metered[: len(answer)]
        if np.allclose(answer[metered], run.forecast[metered], rtol=1e-9, atol=0):
            yield f"{base.variant.name} ignores this change of {cause}: its forecast is the same."
