"""A fleet's forecasts as tables: what the page shows, the shell prints and the exports hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.data.reading.journal import listed
from forecasting.fleet.long_table import Block, long_table, stamps
from forecasting.fleet.outlook import FleetOutlook, SeriesForecast
from forecasting.fleet.ranking import Failures, errors_of, ranked
from forecasting.fleet.reconciliation import REST
from forecasting.methods.bands import LEVELS
from forecasting.outlook.forecast import quantile_name, with_band_levels
from forecasting.outlook.hours import HOUR
from forecasting.outlook.quality import OK, quality
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import BASE, Scenario
from forecasting.study.briefing import settings_table, with_provenance
from forecasting.study.study import Study

FAILED, STALE = "failed", "stale"
RECENT_DAYS = 7
OVERVIEW = [
    "series", "status", "peak", "at", "limit", "loading %", "risk %", "floor", "floor risk %",
    "recent error %", "age (h)", "share of peak %", "note",
]  # fmt: skip
RISKS = {"limit": "risk %", "floor": "floor risk %"}


@dataclass(frozen=True, eq=False)
class FleetBriefing:
    study: Study
    outlooks: Sequence[FleetOutlook]  # one for each method
    scenarios: Sequence[Scenario] = ()
    levels: tuple[float, ...] = LEVELS

    @cached_property
    def first(self) -> FleetOutlook:
        """The first method's that forecast anything."""
        return next((each for each in self.outlooks if each.own), self.outlooks[0])

    @cached_property
    def representative(self) -> SeriesForecast:
        """A series that is up to date, to speak for the times and the origin of all."""
        return min(self.first.forecasts.values(), key=lambda made: made.behind)

    @property
    def failures(self) -> Failures:
        unread = {(name, ""): why for name, why in self.study.unread.items()}
        return unread | {
            (name, outlook.variant.name): why
            for outlook in self.outlooks
            for name, why in outlook.failures.items()
        }

    @cached_property
    def warnings(self) -> list[str]:
        """Each is said once, with the series that it is about unless that is all of them."""
        about: dict[str, dict[str, None]] = defaultdict(dict)
        for outlook in (case for each in self.outlooks for case in self._cases(each).values()):
            for name, made in outlook.forecasts.items():
                for text in made.notices:
                    about[text][name] = None
        texts = [text for outlook in self.outlooks for text in outlook.notices]
        if stale := [name for name, made in self.first.forecasts.items() if made.is_stale]:
            texts.append(
                f"{listed(stale)}: The load ends before the others', so the gap is filled from "
                "earlier days and the forecast is less certain than its band shows."
            )
        for text, names in sorted(about.items(), key=lambda item: -len(item[1])):
            texts.append(text if len(names) >= len(self.first.own) else f"{listed(names)}: {text}")
        return list(dict.fromkeys(texts))

    @property
    def notices(self) -> list[str]:
        return with_provenance(self.study, self.warnings)

    @cached_property
    def forecasts(self) -> pd.DataFrame:
        """One long table: a single series' columns, with `series` before `quality`."""
        return long_table(block for outlook in self.outlooks for block in self._blocks(outlook))

    @cached_property
    def overview(self) -> pd.DataFrame:
        """A row for each series: failed and stale ones first, then by risk and by loading."""
        outlook, shares = self.first, self.peak_shares
        rows = [self._row(name, made) for name, made in outlook.forecasts.items()]
        failed = {**self.study.unread, **outlook.failures}
        rows += [self._failed(n, why) for n, why in failed.items() if n not in outlook.forecasts]
        table = pd.DataFrame(rows).reindex(columns=OVERVIEW)
        table["share of peak %"] = table.series.map(shares).astype(float)
        table["at"] = pd.to_datetime(table["at"])
        order = table.assign(
            urgency=table.status.map({FAILED: 2, STALE: 1, OK: 0}),
            risk=table[[*RISKS.values()]].max(axis=1),
        ).sort_values(["urgency", "risk", "loading %", "peak"], ascending=False, kind="stable")
        unused = [] if table.floor.notna().any() else ["floor", RISKS["floor"]]
        return table.loc[order.index].drop(columns=unused).reset_index(drop=True)

    @cached_property
    def peak_shares(self) -> dict[str, float]:
        """Each part's percentage of the total, at the time of the total's peak."""
        outlook = self.first
        if not (outlook.total and outlook.reconciliation):
            return {}
        step = int(np.nanargmax(outlook.total.forecast))
        loads = {
            name: outlook.forecasts[name].forecast[step] for name in outlook.reconciliation.results
        }
        loads |= {} if outlook.rest is None else {REST: outlook.rest[step]}
        peak = outlook.total.forecast[step] or np.nan
        return {name: float(100 * np.nan_to_num(load) / peak) for name, load in loads.items()}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The series ranked by the errors of their own earlier forecasts."""
        rows = [
            {"series": name, "method": outlook.variant.name, "note": " ".join(own.notices)}
            | errors_of(own.made.past.actual, own.made.past.forecasts)
            for outlook in self.outlooks
            for name, own in outlook.own.items()
        ]
        return ranked(rows, self.failures)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """Each series' peak and risk over the whole horizon: the base, then each scenario."""
        rows = []
        for outlook in self.outlooks:
            cases = self._cases(outlook)
            for name, base in outlook.forecasts.items():
                for scenario, case in cases.items():
                    made = case.forecasts[name]
                    peak = np.nanmax(made.forecast)
                    row = {"series": name, "method": outlook.variant.name, "scenario": scenario}
                    change = {"peak": peak, "peak change": peak - np.nanmax(base.forecast)}
                    rows.append(row | change | _risks(made, self.bounds(name)))
        return pd.DataFrame(rows)

    @cached_property
    def days(self) -> pd.DataFrame:
        """Each series' peak, minimum, energy and risks, day by day."""
        rows = [
            {"series": name, "method": made.variant.name, "day": day.label}
            | {"peak": day.peak.value, "at": f"{day.peak.time:%H:%M}"}
            | {"peak low": day.peak.low, "peak high": day.peak.high}
            | {"minimum": day.minimum.value, "energy": day.energy.value}
            | {RISKS[bound.kind]: 100 * day.chance_beyond(bound) for bound in self.bounds(name)}
            for outlook in self.outlooks
            for name, made in outlook.forecasts.items()
            for day in made.days
        ]
        return pd.DataFrame(rows)

    @property
    def settings(self) -> pd.DataFrame:
        study, variants = self.study, [outlook.variant for outlook in self.outlooks]
        about = {"series": len(study.series), "total": study.total and study.total.name}
        return settings_table(study, about, self.representative, variants, self.scenarios)

    def bounds(self, name: str) -> list[Bound]:
        return series.bounds if (series := self.study.series.get(name)) else []

    def _cases(self, outlook: FleetOutlook) -> Mapping[str, FleetOutlook]:
        return {BASE: outlook} | {each.name: outlook.under(each) for each in self.scenarios}

    def _row(self, name: str, made: SeriesForecast) -> dict[str, Any]:
        step, bounds = int(np.nanargmax(made.forecast)), self.bounds(name)
        peak, limit = made.forecast[step], self.study.series[name].limit
        errors = errors_of(*made.made.latest(RECENT_DAYS * made.data.slots))
        return {
            "series": name,
            "status": STALE if made.is_stale else OK,
            "peak": peak,
            "at": stamps(made.data, np.asarray(made.origin + step)),
            **{bound.kind: bound.load for bound in bounds},
            "loading %": 100 * peak / limit if limit and limit > 0 else np.nan,
            **_risks(made, bounds),
            "recent error %": errors["MAE % of load"],
            "age (h)": self._age(made.data),
            "note": " ".join(made.lacks),
        }

    def _failed(self, name: str, why: str) -> dict[str, Any]:
        row = {"series": name, "status": FAILED, "note": why}
        if not (series := self.study.series.get(name)):
            return row
        return row | {"limit": series.limit, "age (h)": self._age(series.data)}

    def _age(self, data: Dataset) -> float:
        """In hours. All ages are taken at one moment."""
        return (self._now - data.time(data.end)) / HOUR

    @cached_property
    def _now(self) -> pd.Timestamp:
        return (
            self.representative.data.time(self.representative.data.end) + self.representative.age()
        )

    def _blocks(self, outlook: FleetOutlook) -> Iterator[Block]:
        levels, cases = with_band_levels(self.levels), self._cases(outlook)
        for name in outlook.forecasts:
            for scenario, case in cases.items():
                made = case.forecasts[name]
                bands = dict(zip(levels, made.quantiles(levels), strict=True))
                columns = self._columns(
                    made, scenario, made.model, made.edit, bands, case.manual(made)
                )
                yield Block(
                    made.data.timezone, columns | {"series": name, "quality": quality(made)}
                )
        for scenario, case in cases.items():
            if case.total and case.is_reconciled and case.rest is not None:
                model = case.rest / (1 + case.scenario.growth / 100)
                bands = dict.fromkeys(levels, np.nan)
                columns = self._columns(case.total, scenario, model, case.rest - model, bands, 0.0)
                unknown = dict.fromkeys({"actual", "error"} & columns.keys(), np.nan)
                own = {"series": REST, "quality": ["stand-in"] * len(model)}
                yield Block(case.total.data.timezone, columns | unknown | own)

    def _columns(
        self,
        made: SeriesForecast,
        scenario: str,
        model: Array,
        added: Array | float,
        bands: Mapping[float, Any],
        manual: Array | float,
    ) -> dict[str, Any]:
        forecast = model + added
        columns = {
            "timestamp": stamps(made.data, made.origin + np.arange(made.horizon)),
            "method": made.variant.name,
            "forecast": forecast,
            **{quantile_name(level): bands[level] for level in (*LEVELS, *bands)},
        }
        if self.scenarios:
            parts = {"model": model, "added": added - manual, "manual_edit": manual}
            columns |= {"scenario": scenario, **parts}
        if made.request.day:
            columns |= {"actual": made.actual, "error": forecast - made.actual}
        return columns


def _risks(made: SeriesForecast, bounds: Sequence[Bound]) -> dict[str, float]:
    return {RISKS[bound.kind]: 100 * made.chance_beyond(bound) for bound in bounds}
