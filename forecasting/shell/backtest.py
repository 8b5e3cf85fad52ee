"""`loadscope backtest`: forecast past days and print the leaderboard."""

from argparse import ArgumentParser, Namespace
from datetime import date
from typing import TYPE_CHECKING

from forecasting.reports.export.output_files import FORMATS, table_file
from forecasting.shell.choices import add_place_option, add_total_option, with_weather_of
from forecasting.shell.decision import add_decision_options, decision_options, say_decision
from forecasting.shell.files import (
    add_accept_option,
    add_file_options,
    is_for_fleet,
    opened,
    start_fleet_workers,
)
from forecasting.shell.options import add_run_options, typed_settings

if TYPE_CHECKING:
    from forecasting.evaluation.backtest import Backtest


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_accept_option(parser)
    add_run_options(parser)
    add_place_option(parser)
    add_total_option(parser)
    parser.add_argument("--days", type=int, help="how many days to forecast (default: the last 14)")
    for flag, name, which in (("--from", "start", "first"), ("--to", "stop", "last")):
        parser.add_argument(
            flag,
            dest=name,
            type=iso_date,
            metavar="YYYY-MM-DD",
            help=f"the {which} day to forecast",
        )
    parser.add_argument(
        "--score-rivals", action="store_true", help="also rank the file's forecasts"
    )
    parser.add_argument(
        "--weather",
        choices=["forecast", "observed"],
        help="which the methods get (default: as it was forecast, where there are issue times)",
    )
    parser.add_argument("--ablate", metavar="M", help="also run M with each of its parts removed")
    parser.add_argument(
        "--seeds", type=int, metavar="N", help="repeat over N seeds (default with --ablate: 5)"
    )
    parser.add_argument("--latex", metavar="FILE", help="write the printed table as LaTeX")
    parser.add_argument(
        "--out", type=table_file, metavar="FILE", help=f"write every forecast {FORMATS}"
    )
    add_decision_options(parser)


def iso_date(text: str) -> date:
    return date.fromisoformat(text)


def run(args: Namespace) -> None:
    if is_fleet := is_for_fleet(args):
        start_fleet_workers(args)
    from forecasting.api.backtests import backtest, check_outputs
    from forecasting.api.decisions import check_report
    from forecasting.evaluation.plan import Plan
    from forecasting.evaluation.running import NO_RIVALS
    from forecasting.shell.doubts import check_reading
    from forecasting.shell.output import say

    check_outputs(args.files, args.out, args.latex)
    check_report(args.report, args.title, args.files, args.out)
    plan = Plan(
        args.days, args.start, args.stop, args.horizon, args.issue_time, args.seed, args.weather
    )
    if is_fleet:
        from forecasting.shell.fleet import run_backtest

        run_backtest(args, plan)
        return
    study, files, _ = opened(args)
    data = with_weather_of(files.seen_with(study), args.place).data
    check_reading(data)
    result = backtest(
        data,
        args.method,
        settings=typed_settings(args),
        score_rivals=args.score_rivals,
        ablate=args.ablate,
        seeds=args.seeds,
        out=args.out,
        latex=args.latex,
        backend=args.backend,
        **vars(plan),
        **decision_options(args),
    ).require_any()
    _report(result)
    say_decision(result, args)
    if args.score_rivals and not data.rivals:
        say(f"{NO_RIVALS} Name its column with --rivals.")


def _show_scores(result: Backtest) -> None:
    from forecasting.evaluation.seeds import SeededBacktest
    from forecasting.shell.output import say, show_table

    if not isinstance(result, SeededBacktest):
        show_table(result.leaderboard)
        return
    from forecasting.reports.forecast.seeds import seed_table

    table = seed_table(result)
    starred = table.frame.copy()
    for row, column in table.best:
        starred.loc[row, column] = f"*{starred.loc[row, column]}"
    show_table(starred)
    say("", f"A star marks the best. {table.note}")


def _report(result: Backtest) -> None:
    from forecasting.shell.output import say

    data, days = result.data, result.plan.test_days(result.data)
    unit = f", errors in {data.unit}" if data.unit else ""
    say(f"{data.name}: {len(days)} days, {data.dates[days[0]]} to {data.dates[days[-1]]}{unit}", "")
    _show_scores(result)
    say("", result.verdict, *result.notes)
    trained: dict[str, list[str]] = {}
    for method in result.finished:
        trained.setdefault(method.trained_on, []).append(method.name)
    say(*(f"{', '.join(names)}: {text}" for text, names in trained.items()))
    say(*(f"{name} failed: {why}" for name, why in result.failures.items()))
