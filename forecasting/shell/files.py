"""The file options that every command shares."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from forecasting.core.errors import SettingError
from forecasting.data.read_options import FILE_OPTIONS, LISTS, ReadOptions

if TYPE_CHECKING:
    from forecasting.data.dataset import Dataset
    from forecasting.data.reading import Note
    from forecasting.study.changes import NewFiles
    from forecasting.study.study import Study


def add_file_options(parser: ArgumentParser, *, required: bool = True) -> None:
    """Add FILE... as `args.files`, and one option for each field of ReadOptions."""
    parser.add_argument(
        "files",
        nargs="+" if required else "*",
        metavar="FILE",
        help="CSV, Excel, JSON, Parquet or zip; where files overlap, the later one wins",
    )
    add = parser.add_argument_group("how to read the files (proposed when left out)").add_argument
    for option in FILE_OPTIONS.values():
        takes = f"{option.takes},{option.takes}" if option.name in LISTS else option.takes
        settings: dict[str, Any] = (
            {"choices": option.choices} if option.is_closed else {"metavar": takes}
        )
        if option.name == "exclude":
            add(option.flag, action="append", help=f"{option.help}; may be repeated", **settings)
        else:
            add(option.flag, help=option.help, **settings)


def read_options(args: Namespace) -> ReadOptions:
    """Only the options that were given count as set, so they can be laid over a study's."""
    return ReadOptions(**_typed_options(args))


def _typed_options(args: Namespace) -> dict[str, Any]:
    typed = {name: getattr(args, name, None) for name in ReadOptions.model_fields}
    return {name: value for name, value in typed.items() if value is not None}


def add_accept_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        metavar="KIND,KIND",
        help="add rows to a study though they were questioned: dates, scale or clock",
    )


def new_files(args: Namespace, paths: list[str]) -> NewFiles:
    from forecasting.api import arguments

    return arguments.new_files(paths, _typed_options(args), vars(args).get("accept") or ())


def is_for_fleet(args: Namespace) -> bool:
    """It needs none of the slow imports."""
    from forecasting.study.glance import asks_for_all

    return asks_for_all(args.files[0], args.series, vars(args).get("total"))


def start_fleet_workers(args: Namespace) -> None:
    """Call it before the slow imports, so that the workers make theirs meanwhile."""
    from forecasting.core.backend_names import open_backend

    open_backend(args.backend).prepare("forecasting.fleet.runs", "scipy.linalg")


def opened(args: Namespace) -> tuple[Study, NewFiles, tuple[Note, ...]]:
    """The study that is named first and the files to add to it, or a new study of all the files.

    The notes say what had to be assumed in reading those.
    """
    from forecasting.data.reading import read
    from forecasting.shell.output import tell
    from forecasting.study.changes import NewFiles
    from forecasting.study.file import is_study
    from forecasting.study.study import Study

    first, *others = args.files
    if is_study(first):
        return Study.open(first), new_files(args, others), ()
    reading = read(new_files(args, args.files).uploads, read_options(args))
    tell(*reading.alerts)
    return Study(reading.dataset), NewFiles(), reading.assumed


def new_study(files: NewFiles) -> Study:
    from forecasting.shell.output import tell
    from forecasting.study.opening import study_of_files

    study, alerts = study_of_files(files.uploads, files.options)
    tell(*alerts)
    return study


def read_one_series(args: Namespace) -> Dataset:
    """From the files, of which the first may be a study. That is left as it is."""
    from forecasting.shell.doubts import check_reading

    if is_for_fleet(args):
        raise SettingError("This is for one series. Name one with --series.")
    study, files, _ = opened(args)
    data = files.seen_with(study).data
    check_reading(data)
    return data
