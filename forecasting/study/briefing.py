"""One morning's outlooks and scenarios as tables: what the shell prints and the exports hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting.data.energy import energy_unit
from forecasting.data.feeds.open_meteo import ATTRIBUTION
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast, forecast_table
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import spans_label
from forecasting.outlook.scenario import BASE, Scenario
from forecasting.outlook.scenario_file import scenario_lines
from forecasting.outlook.what_if import Outcome, what_if
from forecasting.study.study import Study
from forecasting.study.track_record import MODEL_SCORES, IssuedForecast, scores


@dataclass(frozen=True, eq=False)
class Briefing:
    study: Study  # for its bounds, its reading choices and what it issued earlier
    outlooks: Sequence[Outlook]  # one for each method, all for the same request
    scenarios: Sequence[Scenario] = ()
    levels: tuple[float, ...] = LEVELS

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [what_if(base, scenario) for base in self.outlooks for scenario in self.scenarios]

    @property
    def warnings(self) -> list[str]:
        """Missing weather, extrapolation, and changes that a method ignores."""
        texts = [text for base in self.outlooks for text in base.notices]
        texts += [f"{o.scenario.name}: {text}" for o in self.outcomes for text in o.notices]
        return list(dict.fromkeys(texts))

    @property
    def notices(self) -> list[str]:
        return with_provenance(self.study, self.warnings)

    @property
    def forecasts(self) -> pd.DataFrame:
        """The forecast table. With scenarios or an edit, forecast = model + added + manual_edit."""
        tables = []
        for base in self.outlooks:
            mine = [outcome for outcome in self.outcomes if outcome.base is base]
            if not mine and not np.any(base.edit):
                tables.append(base.table(self.levels))
                continue
            for outcome in (what_if(base, Scenario.model_construct(name=BASE)), *mine):
                table = forecast_table(base, outcome.forecast, outcome.quantiles, self.levels)
                table["scenario"], table["model"] = outcome.scenario.name, outcome.model
                table["added"], table["manual_edit"] = sum(outcome.added.values()), outcome.edit
                tables.append(base.exported(table))
        return pd.concat(tables, ignore_index=True)

    @property
    def figures(self) -> pd.DataFrame:
        """Each day's peak, minimum, steepest ramp and energy, with 80% ranges and means."""
        unit, rows = self.study.data.unit, []
        for base in self.outlooks:
            for day in base.days:
                for figure, estimate, its_unit in (
                    ("peak", day.peak, unit),
                    ("minimum", day.minimum, unit),
                    ("steepest ramp", day.ramp, f"{unit}/h" if unit else "per hour"),
                    ("energy", day.energy, energy_unit(unit)),
                ):
                    if estimate:
                        time = f"{estimate.time:%H:%M}" if estimate.time else ""
                        values = (estimate.value, estimate.low, estimate.high, its_unit, time)
                        rows.append(
                            (base.variant.name, day.label, figure, *values, estimate.expected)
                        )
        columns = ["method", "day", "figure", "value", "low", "high", "unit", "time", "expected"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def risks(self) -> pd.DataFrame:
        """Each day's likeliest hour for the peak, and its risk of crossing each bound."""
        rows = []
        for base in self.outlooks:
            for day in base.days:
                row = {
                    "method": base.variant.name,
                    "day": day.label,
                    "likeliest peak hour": f"{day.peak_hours.idxmax():02}:00",
                    "its chance %": 100 * day.peak_hours.max(),
                }
                for bound in self.study.bounds:
                    row[f"chance {bound.side} {bound.load:g} %"] = 100 * day.chance_beyond(bound)
                    if bound.kind == "floor":
                        row["expected hours below"] = day.hours_beyond(bound).expected
                        row["likely below"] = spans_label(day.likely_spans(bound)) or "-"
                rows.append(row)
        return pd.DataFrame(rows)

    @property
    def errors(self) -> pd.DataFrame:
        """For a past day: how each day's forecast turned out. Otherwise empty."""
        replays = [IssuedForecast.of(base) for base in self.outlooks if base.request.day]
        unseen = [replace(replay, load_until=replay.origin) for replay in replays]
        return scores(self.study.data, unseen)[MODEL_SCORES]

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """Peak, energy and risk of the first whole day: each method's base, then its scenarios."""
        rows = []
        for base in self.outlooks:
            before = base.days[base.first_whole]
            mine = [outcome for outcome in self.outcomes if outcome.base is base]
            days = [(outcome.scenario.name, outcome.days[base.first_whole]) for outcome in mine]
            for name, day in [(BASE, before), *days]:
                row = {
                    "method": base.variant.name,
                    "scenario": name,
                    "peak": day.peak.value,
                    "at": f"{day.peak.time:%H:%M}",
                    "peak change": day.peak.value - before.peak.value,
                    "energy": day.energy.value,
                    "energy change": day.energy.value - before.energy.value,
                }
                for bound in self.study.bounds:
                    chance = 100 * day.chance_beyond(bound)
                    row[f"chance {bound.side} {bound.kind} %"] = chance
                    if bound.kind == "limit":
                        row["chance change"] = chance - 100 * before.chance_beyond(bound)
                    else:
                        row["floor chance change"] = chance - 100 * before.chance_beyond(bound)
                        row["expected hours below"] = day.hours_beyond(bound).expected
                rows.append(row)
        return pd.DataFrame(rows)

    @property
    def settings(self) -> pd.DataFrame:
        first, variants = self.outlooks[0], [base.variant for base in self.outlooks]
        about = {
            "data": first.data.name,
            "digest": first.data.digest,
            "limit": self.study.limit,
            "floor": self.study.floor,
        }
        return settings_table(self.study, about, first, variants, self.scenarios)


def settings_table(
    study: Study,
    about: Mapping[str, object],
    made: Forecast,
    variants: Sequence[Variant],
    scenarios: Sequence[Scenario],
) -> pd.DataFrame:
    """Everything needed to make the same forecast again."""
    data = made.data
    settings = {
        "study": study.name,
        **about,
        "load from": data.first_day,
        "load until": data.time(data.end),
        "time zone": data.timezone,
        "weather for": "; ".join(place.label for place in study.places) or None,
        "origin": made.times[0],
        **dict(made.request),
    }
    options = study.options if study.is_fleet else study.data.options
    for name, value in options.model_dump(exclude_defaults=True).items():
        listed = ", ".join(map(str, value)) if isinstance(value, tuple) else value
        settings[f"reading: {name}"] = listed
    for variant in variants:
        settings[f"method: {variant.name}"] = variant.base
        settings |= {c.path: c.value for c in variant.method.controls(f"{variant.name}.")}
    settings |= {f"scenario: {each.name}": "; ".join(scenario_lines(each)) for each in scenarios}
    rows = [(name, str(value)) for name, value in settings.items() if value is not None]
    return pd.DataFrame(rows, columns=["setting", "value"])


def with_provenance(study: Study, warnings: list[str]) -> list[str]:
    """The warnings, with what must be said of where the data came from."""
    credit = [ATTRIBUTION] * bool(study.places)
    return ["The data are synthetic."] * study.data.synthetic + warnings + credit
