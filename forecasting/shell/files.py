"""The file options that every command shares."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forecasting.data.reading import Reading, ReadOptions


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


def read_files(args: Namespace) -> "Reading":
    """Values that reading changed, dropped or overruled are reported on standard error."""
    from forecasting.core.text import printable
    from forecasting.data.reading import read

    reading = read(args.files, read_options(args))
    for alert in reading.alerts:
        print(printable(f"Note: {alert}"), file=sys.stderr)
    return reading
