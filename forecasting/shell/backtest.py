"""`loadscope backtest`: forecast past days and print the leaderboard."""

from argparse import ArgumentParser, Namespace
from datetime import date
from typing import TYPE_CHECKING

from forecasting.shell.files import add_accept_option, add_file_options, study_and_files
from forecasting.shell.options import add_run_options, check_output, chosen_variants
from forecasting.shell.table_files import FORMATS, table_file, write_table

if TYPE_CHECKING:
    from forecasting.evaluation.backtest import Backtest


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_accept_option(parser)
    add_run_options(parser)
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
        "--out", type=table_file, metavar="FILE", help=f"write every forecast {FORMATS}"
    )


def iso_date(text: str) -> date:
    return date.fromisoformat(text)


def run(args: Namespace) -> None:
    from forecasting import api
    from forecasting.data.clock import to_zone
    from forecasting.evaluation.backtest import NO_RIVALS
    from forecasting.evaluation.plan import Plan
    from forecasting.fleet.runs import Backtesting
    from forecasting.methods.registry import DEFAULT
    from forecasting.shell.fleet import run_all_series
    from forecasting.shell.output import progress_bar, say

    check_output(args.out, args.files)
    plan = Plan(args.days, args.start, args.stop, args.horizon, args.issue_time, args.seed)
    if args.series == "all":
        run_all_series(args, Backtesting(chosen_variants(args, [DEFAULT]), plan, args.score_rivals))
        return
    variants, (study, files) = chosen_variants(args, api.COMPARED), study_and_files(args)
    data = files.seen_with(study)[0].data
    with progress_bar("Backtesting") as progress:
        result = api.backtest(
            data,
            variants,
            score_rivals=args.score_rivals,
            backend=args.backend,
            progress=progress,
            **vars(plan),
        ).require_any()
    if args.out:
        write_table(args.out, to_zone(result.table, data.timezone))
    _report(result)
    if args.score_rivals and not data.rivals:
        say(f"{NO_RIVALS} Name its column with --rivals.")


def _report(result: "Backtest") -> None:
    from forecasting.shell.output import say, show_table

    data, days = result.data, result.plan.test_days(result.data)
    unit = f", errors in {data.unit}" if data.unit else ""
    say(f"{data.name}: {len(days)} days, {data.dates[days[0]]} to {data.dates[days[-1]]}{unit}", "")
    show_table(result.leaderboard)
    say("", result.verdict, *result.notes)
    trained: dict[str, list[str]] = {}
    for method in result.finished:
        trained.setdefault(method.trained_on, []).append(method.name)
    say(*(f"{', '.join(names)}: {text}" for text, names in trained.items()))
    say(*(f"{name} failed: {why}" for name, why in result.failures.items()))
