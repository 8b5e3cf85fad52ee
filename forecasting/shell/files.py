"""The file options that every command shares."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError

if TYPE_CHECKING:
    from forecasting.data.reading import Reading, ReadOptions, Sources
    from forecasting.study.changes import NewFiles
    from forecasting.study.study import Study


def add_file_options(parser: ArgumentParser, *, required: bool = True) -> None:
    """Add FILE... as `args.files`, and one option for each field of ReadOptions."""
    parser.add_argument(
        "files",
        nargs="+" if required else "*",
        metavar="FILE",
        help="CSV, Excel, Parquet or zip; where files overlap, the later one wins",
    )
    add = parser.add_argument_group("how to read the files (proposed when left out)").add_argument
    add("--load", metavar="COL", help="the load column")
    add("--time", metavar="COL,COL", help="the column or columns that give the time")
    add("--known", metavar="COL,COL", help="factors known ahead (default: weather and calendar)")
    add("--ignore", metavar="COL,COL", help="columns to leave out")
    add("--rivals", metavar="COL,COL", help="columns that hold someone else's load forecast")
    add("--sheet", help="the workbook's sheet")
    add("--series", metavar="NAME", help="one series of a long or wide table")
    add("--encoding", help="the text's encoding, such as utf-8, gb18030 or cp1252")
    add("--dates", choices=["day-first", "month-first", "year-first"], help="how to read 01/02/03")
    add("--decimal", choices=["point", "comma"], help="the decimal mark")
    add("--stamps", choices=["start", "end"], help="which end of its interval a stamp marks")
    add("--step", type=int, metavar="MINUTES", help="the grid's step")
    add("--timezone", metavar="ZONE", help="the local clock, such as Europe/London")
    add(
        "--file-timezone", metavar="ZONE", help="the clock of the load's stamps, if it is not local"
    )
    add("--weather-timezone", metavar="ZONE", help="the clock of files that hold no load")
    add(
        "--meter",
        choices=["power", "energy", "cumulative"],
        help="whether values are power, energy per interval or a running meter reading",
    )
    add("--weather-shift", type=float, metavar="HOURS", help="move the weather later by this")
    add("--file-unit", metavar="UNIT", help="the unit of files that state none")
    add("--unit", help="the load's unit, such as MW")
    add("--temperature-unit", choices=["C", "F"], help="Celsius or Fahrenheit")
    add("--country", metavar="CODE", help="public holidays, such as CN or AU-VIC")
    add("--holidays", metavar="DATE,DATE", help="further days off")
    add("--workdays", metavar="DATE,DATE", help="holidays or weekend days that are worked")
    add(
        "--exclude",
        action="append",
        metavar="FROM..TO",
        help="days or times whose load is not to be trusted; may be repeated",
    )


def read_options(args: Namespace) -> "ReadOptions":
    """Only the options that were given count as set, so they can be laid over a study's."""
    from forecasting.data.reading import ReadOptions

    given = {name: getattr(args, name, None) for name in ReadOptions.model_fields}
    return ReadOptions(**{k: v for k, v in given.items() if v is not None})


def add_accept_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        metavar="KIND,KIND",
        help="add rows to a study though they were questioned: dates, scale or clock",
    )


def new_files(args: Namespace, paths: list[str]) -> "NewFiles":
    from forecasting.data.reading.keeping import as_uploads
    from forecasting.study.changes import NewFiles
    from forecasting.study.file import is_study

    if any(map(is_study, paths)):
        raise SettingError("Give one study first, then the files to add to it.")
    accept = kinds.split(",") if (kinds := vars(args).get("accept")) else ()
    return NewFiles(as_uploads(paths) if paths else (), read_options(args), accept)


def study_and_files(args: Namespace) -> "tuple[Study, NewFiles]":
    """The study that is named first and the files to add to it, or a new study of all the files."""
    from forecasting.study.changes import NewFiles
    from forecasting.study.file import is_study
    from forecasting.study.study import Study

    first, *others = args.files
    if is_study(first):
        return Study.open(first), new_files(args, others)
    return Study(read_files(args).dataset), NewFiles()


def new_study(files: "NewFiles") -> "Study":
    from forecasting.study.study import Study

    return Study.of_files(
        files.uploads, files.options, _reported(files.uploads, files.options).dataset
    )


def read_files(args: Namespace) -> "Reading":
    return _reported(new_files(args, args.files).uploads, read_options(args))


def _reported(files: "Sources", options: "ReadOptions") -> "Reading":
    """Values that reading changed, dropped or overruled are reported on standard error."""
    from forecasting.core.text import printable
    from forecasting.data.reading import read

    reading = read(files, options)
    for alert in reading.alerts:
        print(printable(f"Note: {alert}"), file=sys.stderr)
    return reading
