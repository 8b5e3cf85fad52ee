"""`--series all`: the backtest and forecast commands over every series of a file or a study."""

from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import pandas as pd

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.progress_bars import progress_bar
from forecasting.data.reading.journal import listed
from forecasting.evaluation.plan import Plan
from forecasting.fleet.backtesting import backtest_study
from forecasting.fleet.briefing import FAILED, FleetBriefing
from forecasting.fleet.checkpoints import Checkpoints
from forecasting.fleet.morning import forecast_fleet
from forecasting.fleet.opening import OpenFleet, freshest, open_fleet
from forecasting.fleet.runs import Runner
from forecasting.methods.registry import DEFAULT, choose
from forecasting.outlook.request import days_ahead
from forecasting.reports.export.fleet_files import FleetFiles
from forecasting.reports.forecast import fleet_wording as wording
from forecasting.reports.forecast.alerts import Alert, Watch
from forecasting.reports.forecast.wording import origin_sentence
from forecasting.shell.choices import input_paths, typed_choices, with_weather_of
from forecasting.shell.doubts import check_reading
from forecasting.shell.files import new_files
from forecasting.shell.options import typed_settings
from forecasting.shell.output import issue_lines, say, show_table, tell
from forecasting.study.changes import Choices
from forecasting.study.file import is_study
from forecasting.study.morning import file_to_issue_in

MOST_NOTICES = 20
FOR_ONE_SERIES = ("ablate", "seeds", "latex", "incumbent", "report", "over-price", "under-price")


def run_backtest(args: Namespace, plan: Plan) -> None:
    for option in FOR_ONE_SERIES:
        if getattr(args, option.replace("-", "_")) is not None:
            raise SettingError(f"--{option} is for one series. Name one with --series.")
    outputs, variants = FleetFiles(args.out), choose(args.method or DEFAULT, typed_settings(args))
    checkpoints, backend = outputs.checkpoints(args.files), open_backend(args.backend)
    opened = _opened(args)
    study = Choices(total=args.total).with_total(opened.files.seen_with(opened.study))
    study = with_weather_of(study, args.place)
    check_reading(freshest(study))
    with progress_bar("Fleet") as progress:
        runner = Runner(backend, checkpoints, progress)
        result = backtest_study(study, plan, variants, runner, score_rivals=args.score_rivals)
    outputs.write_backtest(result)
    summary = result.summary
    show_table(summary[summary.error.isna()].drop(columns=["note", "error"]))
    say(*(f"{listed(rows.series.unique())}: {n}" for n, rows in summary.groupby("note") if n))
    say(*wording.backtest_sentences(result))
    _close(summary.series.nunique(), result.failures, len(variants), checkpoints)


def run_forecast(args: Namespace, watch: Watch, levels: Iterable[float]) -> Sequence[Alert]:
    if args.edit:
        raise SettingError("--edit is for one series. Name one with --series.")
    outputs, choices = FleetFiles(args.out, args.report, args.json), typed_choices(args)
    checkpoints, backend = outputs.checkpoints(input_paths(args)), open_backend(args.backend)
    opened = _opened(args)
    file = None if args.dry_run else file_to_issue_in(opened.file, opened.files, choices)
    wording.check_watch(watch, opened.study, choices)
    if may_ask := not (opened.file or args.place):  # a place tells the zone
        data, request = freshest(opened.study), opened.study.request.changed(choices.request)
        check_reading(data, days_ahead(data, request), may_ask=True)
    with progress_bar("Fleet") as progress:
        runner = Runner(backend, checkpoints, progress)
        morning = forecast_fleet(opened.study, choices, runner, opened.files, levels)
    shown = morning.with_kept_scenarios()
    if not may_ask:
        check_reading(data := freshest(shown.study), days_ahead(data, shown.study.request))
    alerts, said = wording.fleet_alerts(watch, shown), [*morning.intake.notes]
    outputs.write(morning, alerts)
    if file:
        said += issue_lines(args.files[0], is_new=morning.issue(file))
    with suppress(BrokenPipeError):  # a reader that stops early must not silence an alert
        say(*said)
        _report(shown)
        _close(len(shown.overview), shown.failures, len(shown.outlooks), checkpoints)
    return alerts


def _opened(args: Namespace) -> OpenFleet:
    path = args.files[0] if is_study(args.files[0]) else None
    opened = open_fleet(path, new_files(args, args.files[bool(path) :]))
    tell(*opened.alerts)
    return opened


def _report(briefing: FleetBriefing) -> None:
    say(
        f"{briefing.study.name}: {origin_sentence(briefing.representative)}",
        wording.headline(briefing),
    )
    if total := briefing.first.total:
        say(*filter(None, [wording.total_sentence(briefing, total), wording.reconciling(briefing)]))
    table = briefing.overview[briefing.overview.status != FAILED].drop(columns="note")
    table = table.assign(at=pd.DatetimeIndex(table["at"]).strftime("%a %H:%M"))
    say("", f"By {briefing.first.variant.name}:")
    show_table(table.dropna(axis="columns", how="all"))
    if briefing.scenarios:
        say("", "Scenarios, against the base:")
        show_table(briefing.comparison)
    notices = briefing.notices
    if more := notices[MOST_NOTICES:]:
        notices[MOST_NOTICES:] = [f"And {len(more):,} more notices, which --json gives."]
    say("", *notices)


def _close(
    count: int, failures: Mapping[tuple[str, str], str], methods: int, kept: Checkpoints | None
) -> None:
    say(*wording.failure_lines(failures, with_method=methods > 1))
    resumed = f", {kept.resumed} resumed from an interrupted run" if kept and kept.resumed else ""
    say(f"{count} series{resumed}, {len({name for name, _ in failures})} with failures.")
