"""`loadscope forecast`: the coming days, from files or from a study."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError
from forecasting.reports.export.output_files import FORMATS, table_file
from forecasting.shell.choices import add_choices, input_paths, typed_choices
from forecasting.shell.files import (
    add_accept_option,
    add_file_options,
    is_for_fleet,
    opened,
    start_fleet_workers,
)

if TYPE_CHECKING:
    from forecasting.reports.forecast.alerts import Alert
    from forecasting.study.briefing import Briefing

ALERTED = 3  # the exit status


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "If the first FILE is a study, the other files are added to it, and the forecast is "
        "issued: kept in it, to be scored later. The options hold for this run alone."
    )
    add_file_options(parser)
    add_accept_option(parser)
    add_choices(parser)
    add = parser.add_argument
    add("--day", metavar="YYYY-MM-DD", help="forecast a past day, from the data before it")
    add("--quantiles", metavar="5,95", help="further quantiles, in percent")
    add(
        "--edit",
        action="append",
        default=[],
        metavar="HOURS=LOAD",
        help="add load to the forecast by hand, as in 18-20=50; may be repeated",
    )
    add("--reason", default="", help="why the forecast was edited; a study keeps it")
    add("--out", type=table_file, metavar="FILE", help=f"write the forecast {FORMATS}")
    add("--report", metavar="FILE", help="write one HTML file with the charts, for use offline")
    add("--json", metavar="FILE", help="write the figures, notices and alerts, for programs")
    add(
        "--alert",
        action="append",
        default=[],
        metavar="stale,weather,risk=30",
        help="write everything, then exit 3 if the load is over a day old (or stale=HOURS), the "
        "weather forecast is missing, or the chance of crossing the limit or the floor reaches "
        "this percentage",
    )
    add("--dry-run", action="store_true", help="leave the study as it was")


def run(args: Namespace) -> int:
    if is_fleet := is_for_fleet(args):
        start_fleet_workers(args)
    from forecasting.core.backend_names import open_backend
    from forecasting.core.progress_bars import progress_bar
    from forecasting.fleet.one_series import forecast_series
    from forecasting.outlook.request import days_ahead
    from forecasting.reports.export.forecast_files import ForecastFiles
    from forecasting.reports.forecast.alerts import Watch
    from forecasting.shell.doubts import check_reading
    from forecasting.shell.output import issue_lines, say
    from forecasting.study.file import StudyFile, is_study
    from forecasting.study.morning import file_to_issue_in

    outputs = ForecastFiles(args.out, args.report, args.json)
    outputs.check(input_paths(args))
    watch = Watch.of(args.alert)
    levels, edit, path = _levels(args.quantiles), _edit(args.edit), args.files[0]
    if is_fleet:
        from forecasting.shell.fleet import run_forecast

        return _status(run_forecast(args, watch, levels))
    (study, files, assumed), choices = opened(args), typed_choices(args)
    kept_in = StudyFile(path) if is_study(path) and not args.dry_run else None
    file = file_to_issue_in(kept_in, files, choices, edit, args.reason)
    watch.check(choices.applied_to(study).bounds)
    if may_ask := not (is_study(path) or args.place):  # a place tells the zone
        check_reading(
            study.data, days_ahead(study.data, choices.applied_to(study).request), may_ask=True
        )
    with progress_bar("Forecasting") as progress:
        backend = open_backend(args.backend)
        morning = forecast_series(
            study, choices, backend, files, edit=edit, levels=levels, progress=progress
        )
    if not may_ask:
        seen = morning.briefing.study
        check_reading(seen.data, days_ahead(seen.data, seen.request))
    shown = morning.with_kept_scenarios()
    alerts = watch.alerts(shown.outlooks, shown.study.bounds)
    outputs.write(morning, shown, alerts)
    said = [*map(str, assumed), *morning.intake.notes]
    if file:
        said += issue_lines(path, is_new=morning.issue(file, args.reason))
    with suppress(BrokenPipeError):  # a reader that stops early must not silence an alert
        say(*said)
        _report(shown)
        say(*(f"{name} failed: {why}" for name, why in morning.failures.items()))
    return _status(alerts)


def _status(alerts: Sequence[Alert]) -> int:
    from forecasting.core.text import printable

    for alert in alerts:
        print(printable(f"Alert: {alert.message}"), file=sys.stderr)
    return ALERTED if alerts else 0


def _levels(typed: str | None) -> tuple[float, ...]:
    try:
        percents = [float(part) for part in typed.split(",")] if typed else []
    except ValueError:
        percents = [0]
    if not all(1 <= percent <= 99 for percent in percents):
        raise SettingError(f"--quantiles takes percentages from 1 to 99, as in 5,95, not {typed}.")
    return tuple(percent / 100 for percent in percents)


def _edit(typed: list[str]) -> dict[str, float]:
    from forecasting.outlook.scenario import Scenario

    pairs = (item.partition("=") for item in typed)
    try:
        return Scenario().changed({"edit": {hours: load for hours, _, load in pairs}}).edit
    except SettingError:
        raise SettingError(
            f"--edit takes HOURS=LOAD, as in 18-20=50, not {' '.join(typed)}."
        ) from None


def _report(briefing: Briefing) -> None:
    from forecasting.reports.forecast.wording import (
        comparison_sentence,
        origin_sentence,
        previous_sentence,
    )
    from forecasting.shell.output import say, show_table
    from forecasting.study.track_record import previous

    first = briefing.outlooks[0]
    say(f"{briefing.study.name}: {origin_sentence(first)}")
    if earlier := previous(first, briefing.study.issued):
        say(previous_sentence(earlier, first.data.unit))
    say("", "Low to high is the 80% range.")
    show_table(briefing.figures)
    say("")
    show_table(briefing.risks)
    if not briefing.errors.empty:
        say("", "Against what happened:")
        show_table(briefing.errors)
    if briefing.scenarios:
        say("", comparison_sentence(first))
        show_table(briefing.comparison)
    if briefing.notices:
        say("", *briefing.notices)
