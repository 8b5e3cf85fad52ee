"""The files that a morning's forecast is written to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from forecasting.core.files import write_atomically
from forecasting.reports.export.output_files import check_output, table_file, write_table
from forecasting.reports.export.summary import json_summary
from forecasting.reports.forecast.alerts import Alert
from forecasting.study.briefing import Briefing
from forecasting.study.morning import Morning


@dataclass(frozen=True)
class ForecastFiles:
    out: str | Path | None = None
    report: str | Path | None = None
    json: str | Path | None = None

    def check(self, inputs: Sequence[str | Path]) -> None:
        check_output(self.out and table_file(self.out), inputs)
        check_output(self.report, inputs, beside=self.out)
        for other in (self.out, self.report):
            check_output(self.json, inputs, beside=other)

    def write(self, morning: Morning, shown: Briefing, alerts: Sequence[Alert]) -> None:
        """`shown` has the study's own scenarios too, which are for people and not for programs."""
        if self.out and Path(self.out).suffix.lower() == ".xlsx":
            from forecasting.reports.export.workbook import workbook

            write_atomically(self.out, workbook(shown))
        elif self.out:
            write_table(self.out, morning.briefing.forecasts)
        if self.report:
            from forecasting.reports.export.html import html_report

            write_atomically(self.report, html_report(shown))
        if self.json:
            write_atomically(self.json, json_summary(shown, alerts, morning.failures))
