"""`--out`: a table in the format that the file's name asks for."""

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


def table_file(name: str) -> str:
    """For argparse, so that a format that cannot be written is refused before any work."""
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
