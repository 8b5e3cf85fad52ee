"""A fleet's forecasts as a table, a workbook, JSON and a report."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.core.files import write_atomically
from forecasting.fleet.backtest import FleetBacktest
from forecasting.fleet.briefing import FAILED, STALE, FleetBriefing
from forecasting.fleet.checkpoints import Checkpoints
from forecasting.fleet.morning import FleetMorning
from forecasting.outlook.quality import OK
from forecasting.reports.export.output_files import check_output, write_table
from forecasting.reports.export.summary import day_summary, head_summary
from forecasting.reports.forecast.alerts import Alert
from forecasting.reports.forecast.fleet_wording import reconciling

MOST_ROWS = 200  # of a table in the report; the workbook has them all


@dataclass(frozen=True)
class FleetFiles:
    """`out` has the ranking of the series beside it, and the checkpoints while the run lasts."""

    out: str | Path | None = None
    report: str | Path | None = None
    json: str | Path | None = None

    @property
    def summary(self) -> Path | None:
        return Path(self.out).with_suffix(".summary.csv") if self.out else None

    def checkpoints(self, inputs: Sequence[str | Path]) -> Checkpoints | None:
        """Asked for before any work, so it also refuses a ranking that would replace a file."""
        for other in (self.report, self.json):
            check_output(self.summary, inputs, beside=other)
        return self._checkpoints if self.out else None

    @property
    def _checkpoints(self) -> Checkpoints:
        return Checkpoints(Path(f"{self.out}.parts"))

    def write_backtest(self, result: FleetBacktest) -> None:
        if self.out and self.summary:
            write_table(self.out, result.table)
            write_table(self.summary, result.summary)
            self._checkpoints.clear()

    def write(self, morning: FleetMorning, alerts: Sequence[Alert]) -> None:
        shown = morning.with_kept_scenarios()
        if self.out and self.summary:
            if Path(self.out).suffix.lower() == ".xlsx":
                write_atomically(self.out, workbook(shown))
            else:
                write_table(self.out, morning.briefing.forecasts)
            write_table(self.summary, shown.summary)
            self._checkpoints.clear()
        if self.report:
            write_atomically(self.report, html_report(shown))
        if self.json:
            write_atomically(self.json, json_summary(shown, alerts))


def workbook(briefing: FleetBriefing) -> bytes:
    from forecasting.reports.export.sheets import to_xlsx

    notices = [*briefing.notices, *filter(None, [reconciling(briefing)])]
    sheets = {
        "Forecast": briefing.forecasts,
        "Fleet": briefing.overview,
        "Days": briefing.days,
        "Scenarios": briefing.comparison if briefing.scenarios else pd.DataFrame(),
        "Ranking": briefing.summary,
        "Notices": pd.DataFrame({"notice": notices}),
        "Settings": briefing.settings,
    }
    return to_xlsx({name: table for name, table in sheets.items() if not table.empty})


def html_report(briefing: FleetBriefing) -> str:
    from forecasting.reports.export.templating import render
    from forecasting.reports.forecast import fleet, fleet_wording, wording

    leader, total = briefing.representative, briefing.first.total
    day = leader.days[leader.first_whole]
    return render(
        "fleet.html",
        title=f"{briefing.study.name}: outlook for {day.date:%a %d %b %Y}",
        briefing=briefing,
        origin=wording.origin_sentence(leader),
        fleet=fleet,
        words=fleet_wording,
        total=total,
        most=MOST_ROWS,
    )


def json_summary(briefing: FleetBriefing, alerts: Sequence[Alert]) -> str:
    study, reconciliation = briefing.study, briefing.first.reconciliation
    gain = reconciliation and briefing.first.is_reconciled and reconciliation.gain()
    failures = {
        f"{name}: {method}".removesuffix(": "): why
        for (name, method), why in briefing.failures.items()
    }
    summary = {
        "study": study.name,
        **head_summary(briefing.representative),
        "total": study.total and study.total.name,
        "reconciliation": asdict(gain) if gain else None,
        "series": {name: _series(briefing, name) for name in (*study.series, *study.unread)},
        "notices": briefing.notices,
        "alerts": [asdict(alert) for alert in alerts],
        "failures": failures,
    }
    return json.dumps(summary, indent=2, allow_nan=False) + "\n"


def _series(briefing: FleetBriefing, name: str) -> dict[str, Any]:
    made = [each.forecasts[name] for each in briefing.outlooks if name in each.forecasts]
    if not made:
        return {"status": FAILED, "days": []}
    series = briefing.study.series[name]
    return {
        "status": STALE if made[0].is_stale else OK,
        **head_summary(made[0]),
        "limit": series.limit,
        "floor": series.floor,
        "days": [day_summary(each, day, series) for each in made for day in each.days],
    }
