"""`loadscope study`: make a study, add rows or choices to it, and see how it has done."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError
from forecasting.reports.export.output_files import FORMATS, check_output, table_file, write_table
from forecasting.shell.choices import add_choices, input_paths, typed_choices
from forecasting.shell.files import add_accept_option, add_file_options, new_files, new_study

if TYPE_CHECKING:
    import pandas as pd

    from forecasting.study.file import StudyFile
    from forecasting.study.study import Study

SHOWN_SCORES = 14


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A new study is made from the files; one that exists has their rows added. The choices "
        "become the study's own, and `loadscope forecast STUDY` follows them. File options that "
        "come with no file have the study's own files read again."
    )
    add = parser.add_argument
    add("study", metavar="STUDY", help="the study's file, such as north.study")
    add_file_options(parser, required=False)
    add_accept_option(parser)
    add_choices(parser)
    add("--name", help="what the dashboard calls the study (default: as its file)")
    add("--undo", action="store_true", help="take back the last change")
    add("--backtest", type=int, metavar="DAYS", help="compare its methods, and keep the result")
    add("--out", type=table_file, metavar="FILE", help=f"write its forecasts' scores {FORMATS}")


def run(args: Namespace) -> None:
    from forecasting.core.backend_names import open_backend
    from forecasting.core.progress_bars import progress_bar
    from forecasting.data.reading.doubts import KEPT_DAYS
    from forecasting.shell.doubts import check_reading
    from forecasting.shell.output import say
    from forecasting.study.file import StudyFile, is_study
    from forecasting.study.setting_up import SetUp

    check_output(args.out, [args.study, *input_paths(args)])
    if not is_study(args.study):
        raise SettingError(f"{args.study} is not a study. Name the study first, as in north.study.")
    file, files = StudyFile(args.study), new_files(args, args.files)
    set_up = SetUp(typed_choices(args), files, args.name, args.backtest)
    if args.undo and set_up.action:
        raise SettingError("--undo takes back one change, so it cannot come with another.")
    if args.undo:
        say(f"Undone: {file.undo().action}.", "")
    new = new_study(files) if files.uploads and not file.exists else None
    may_ask = new is not None and not args.place  # a place tells the zone
    if new and may_ask:
        check_reading(new.data, KEPT_DAYS, may_ask=True)
    with progress_bar("Setting up") as progress:
        if new:
            saved = set_up.create(file, new, open_backend(args.backend), progress)
        else:
            saved = set_up.update(file, open_backend(args.backend), progress)
    if not may_ask:
        check_reading(saved.study.data, KEPT_DAYS)
    say(*saved.notes, *([f"{saved.outcome} {args.study}.", ""] if saved.outcome else []))
    scores = set_up.choices.scores(saved.study)
    if args.out:
        write_table(args.out, scores)
    if set_up.choices.is_for_all(saved.study):
        _describe_fleet(saved.study, file, scores)
    else:
        _describe(set_up.choices.on_series(saved.study), file)


def _describe_fleet(study: Study, file: StudyFile, scores: pd.DataFrame) -> None:
    from forecasting.reports.forecast.fleet_wording import fleet_facts, series_table
    from forecasting.shell.output import say, show_table

    say(*(f"{name}: {fact}" for name, fact in fleet_facts(study).items()))
    say(*(f"Last change: {revision.action}" for revision in file.history()[:1]), "")
    show_table(series_table(study, scores))


def _describe(study: Study, file: StudyFile) -> None:
    from forecasting.data.feeds.open_meteo import ATTRIBUTION
    from forecasting.reports.forecast.wording import scores_sentence, shown_scores, study_facts
    from forecasting.shell.output import say, show_table

    say(*(f"{name}: {fact}" for name, fact in study_facts(study).items()))
    say(*(f"Last change: {revision.action}" for revision in file.history()[:1]))
    say(*[ATTRIBUTION] * bool(study.places))
    if study.backtest and study.backtest.finished:
        say("")
        show_table(study.backtest.leaderboard)
    say("", scores_sentence(study))
    if not study.scores.empty:
        show_table(shown_scores(study).tail(SHOWN_SCORES))
