"""Files that a user asks for: checked before any work, and written as their names say."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd

FORMATS = "as CSV, or as .xlsx or .parquet"
# Any other name gets CSV, but a program that opened one of these would expect something else.
NOT_WRITTEN = (
    ".xls", ".xlsm", ".xlsb", ".ods", ".tsv", ".json", ".xml", ".html", ".pdf", ".png", ".tex",
    ".feather", ".zip", ".gz", ".bz2", ".xz", ".study",
)  # fmt: skip


def table_file[Name: str | Path](name: Name) -> Name:
    """Refuse a format that cannot be written."""
    if (suffix := Path(name).suffix.lower()) in NOT_WRITTEN:
        raise SettingError(f"Cannot write a table as {suffix}. It can be written {FORMATS}.")
    return name


def write_table(path: str | Path, table: pd.DataFrame) -> None:
    from forecasting.core.files import write_atomically
    from forecasting.core.text import to_csv

    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        from forecasting.reports.export.sheets import to_xlsx

        write_atomically(path, to_xlsx({"Table": table}))
    elif suffix == ".parquet":
        write_atomically(path, table.to_parquet(index=False))
    else:
        write_atomically(path, to_csv(table))


def check_output(
    path: str | Path | None, inputs: Sequence[str | Path], *, beside: str | Path | None = None
) -> None:
    """Refuse, before any work, an output that cannot be written or would replace what is needed.

    `beside` is another output of the same command.
    """
    from forecasting.study.file import is_study

    if path is None:
        return
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir():
        raise SettingError(f"Cannot write {path}: name a file in a folder that exists.")
    if any(_same_file(target, _as_read(file)) for file in inputs):
        raise SettingError(f"{path} is an input file. Write to another name.")
    if beside and _same_file(target, Path(beside)):
        raise SettingError(f"{beside} and {path} are one file. Give two different names.")
    if is_study(target):
        raise SettingError(f"{path} is a study, or is named like one. Write to another name.")
    if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
        raise SettingError(f"Cannot write {path}: it is read-only.")


def _as_read(file: str | Path) -> Path:
    """The readers expand `~`. Path's own method fails on a text that only starts with one."""
    return Path(os.path.expanduser(file))  # noqa: PTH111


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other) and one.is_file()
    # Most Windows and Mac disks ignore the case of names.
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()
