"""Say how the files were read, and what is wrong with the data."""

from argparse import ArgumentParser, Namespace

from forecasting.core.errors import SettingError
from forecasting.data.read_options import ALL_SERIES
from forecasting.reports.export.output_files import table_file, write_table
from forecasting.shell.files import add_file_options, read_options

MOST_LINES = 40  # of columns, and of findings
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 7


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    parser.add_argument(
        "--out", metavar="FILE", type=table_file, help="write timestamp, load and the factors"
    )


def run(args: Namespace) -> None:
    if args.series == ALL_SERIES:
        _every_series(args)
    else:
        _one_series(args)


def _every_series(args: Namespace) -> None:
    from forecasting.data.reading import read_all
    from forecasting.data.reading.doubts import doubt_notes
    from forecasting.data.reading.summary import series_table
    from forecasting.shell.output import say, show_table

    if args.out:
        raise SettingError("--out is for one series. Name one with --series.")
    found = read_all(args.files, read_options(args))
    longest = max(found.series.values(), key=lambda data: data.days)
    unread = [f"{name} could not be read: {why}" for name, why in found.unread.items()]
    _show_doubts([*doubt_notes(longest), *found.alerts, *unread])
    show_table(series_table(found.series))
    say("", "For the details of one series, name it with --series.")


def _one_series(args: Namespace) -> None:
    from forecasting.data.quality import findings
    from forecasting.data.reading import read, tidy
    from forecasting.data.reading.doubts import doubt_notes
    from forecasting.data.reading.summary import column_table, facts, first_rows
    from forecasting.reports.export.output_files import check_output
    from forecasting.shell.output import say, show_table

    check_output(args.out, args.files)
    reading = read(args.files, read_options(args))
    data = reading.dataset
    _show_doubts([*doubt_notes(data), *reading.alerts])
    described = {"Time": ", ".join(reading.time), **facts(data)}
    say(*(f"{label:<12}{text}" for label, text in described.items()), "")
    columns = column_table(data)
    show_table(columns[:MOST_LINES])
    say(*_more(len(columns)))
    found = [finding.message for finding in findings(data)] or ["No faults were found."]
    notes = [str(note) for note in reading.notes if note not in reading.alerts]
    for title, lines in (("How it was read", notes), ("Quality", found)):
        if lines:
            say("", title, *(f"- {line}" for line in lines[:MOST_LINES]), *_more(len(lines)))
    rows = first_rows(data, PREVIEW_ROWS).iloc[:, :PREVIEW_COLUMNS]
    say("", "First rows", rows.to_string(index=False, na_rep=""))
    if args.out:
        write_table(args.out, tidy(data))
        say("", f"Wrote {args.out}")


def _show_doubts(alerts: list[object]) -> None:
    from forecasting.shell.output import say

    if alerts:
        say("Check", *(f"- {note}" for note in alerts[:MOST_LINES]), *_more(len(alerts)), "")


def _more(count: int) -> list[str]:
    return [f"and {count - MOST_LINES:,} more"] * (count > MOST_LINES)
