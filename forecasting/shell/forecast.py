"""`loadscope forecast`: the coming days, from files or from a study."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError
from forecasting.shell import study as study_command
from forecasting.shell.files import add_file_options
from forecasting.shell.options import check_output, chosen_variants

if TYPE_CHECKING:
    from forecasting.study.briefing import Briefing


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "If the first FILE is a study, the other files are added to it, and the forecast is kept "
        "in it to be scored later."
    )
    add_file_options(parser)
    study_command.add_choices(parser)
    add = parser.add_argument
    add("--day", metavar="YYYY-MM-DD", help="forecast a past day, from the data before it")
    add("--quantiles", metavar="5,95", help="further quantiles, in percent")
    add("--out", metavar="FILE", help="write the forecast as CSV, or as a workbook if .xlsx")
    add("--report", metavar="FILE", help="write one HTML file with the charts, for use offline")
    add("--dry-run", action="store_true", help="leave the study as it was")


def run(args: Namespace) -> None:
    from forecasting.core.backend_names import open_backend
    from forecasting.shell.output import progress_bar, say
    from forecasting.study.briefing import Briefing
    from forecasting.study.study import is_study

    inputs = [*args.files, *filter(None, [args.scenario])]
    check_output(args.out, inputs)
    check_output(args.report, inputs)
    if args.out and args.out == args.report:
        raise SettingError("--out and --report need two different files.")
    if args.series == "all":
        return _run_fleet(args)
    levels, path = _levels(args.quantiles), args.files[0]
    if any(is_study(file) for file in args.files[1:]):
        raise SettingError("Give the study first, then the files to add to it.")
    if is_study(path):
        kept, addition = study_command.opened(path, args.files[1:], args)
    else:
        kept, addition = study_command.begun(args), None
    study, variants, scenarios = study_command.with_choices(kept, args)
    study = replace(study, request=study.request.changed({"day": args.day}))
    with progress_bar("Forecasting") as progress:
        outlooks, failures = study.outlooks(variants, open_backend(args.backend), progress)
    briefing = Briefing(study, outlooks, scenarios, levels)
    # A study's own scenarios are shown, but add no rows to a file that other programs may read.
    shown = replace(briefing, scenarios=study.scenarios)
    _ = shown.outcomes  # a scenario that does not suit the data stops before anything is written
    _write(briefing, shown, args)
    if is_study(path) and not args.dry_run and (addition or not args.day):
        for issued in briefing.outlooks:
            kept = kept.with_outlook(issued)
        say(*study_command.keep(kept, path, addition))
    _report(shown)
    return say(*(f"{name} failed: {why}" for name, why in failures.items()))


def _run_fleet(args: Namespace) -> None:
    from forecasting.fleet.runs import Forecasting
    from forecasting.methods.registry import DEFAULT
    from forecasting.outlook.outlook import Request
    from forecasting.shell.fleet import run_all_series

    for option in ("scenario", "limit", "report", "quantiles"):
        if getattr(args, option) is not None:
            raise SettingError(f"--{option} is for one series, and cannot go with --series all.")
    request = study_command.typed_request(Request(), args).changed({"day": args.day})
    run_all_series(args, Forecasting(chosen_variants(args, [DEFAULT]), request))


def _levels(typed: str | None) -> tuple[float, ...]:
    try:
        percents = [float(part) for part in typed.split(",")] if typed else []
    except ValueError:
        percents = [0]
    if not all(1 <= percent <= 99 for percent in percents):
        raise SettingError(f"--quantiles takes percentages from 1 to 99, as in 5,95, not {typed}.")
    return tuple(percent / 100 for percent in percents)


def _write(asked: "Briefing", shown: "Briefing", args: Namespace) -> None:
    from forecasting.core.files import write_atomically
    from forecasting.core.text import to_csv

    if args.out and Path(args.out).suffix.lower() == ".xlsx":
        from forecasting.reports.export.workbook import workbook

        write_atomically(args.out, workbook(shown))
    elif args.out:
        write_atomically(args.out, to_csv(asked.forecasts))
    if args.report:
        from forecasting.reports.export.html import html_report

        write_atomically(args.report, html_report(shown))


def _report(briefing: "Briefing") -> None:
    from forecasting.reports.forecast.wording import (
        comparison_sentence,
        origin_sentence,
        previous_sentence,
    )
    from forecasting.shell.output import say, show_table
    from forecasting.study.track_record import previous

    first = briefing.outlooks[0]
    say(f"{first.data.name}: {origin_sentence(first)}")
    if earlier := previous(first, briefing.study.bulletins):
        say(previous_sentence(earlier, first.data.unit))
    say("", "Low to high is the 80% range.")
    show_table(briefing.figures)
    say("")
    show_table(briefing.risks)
    if briefing.scenarios:
        say("", comparison_sentence(first))
        show_table(briefing.comparison)
    if briefing.notices:
        say("", *briefing.notices)
