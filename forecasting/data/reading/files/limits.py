"""The most that is read. Each limit is checked before the memory for it is asked for."""

from forecasting.core.errors import DataError
from forecasting.data.reading.journal import ReadError

MAX_BYTES = 256 * 2**20  # all files together, unpacked
MAX_COLUMNS = 5_000
MAX_CELLS = 60_000_000
MAX_FILES = 10_000
MAX_STEPS = 5_300_000  # 50 years at 5 minutes, or 10 years at 1 minute
MAX_YEARS = 100


class Allowance:
    """What one reading has used of the limits that its files share."""

    def __init__(self) -> None:
        self.bytes = self.cells = self.files = 0

    def check_bytes(self, name: str, size: int) -> None:
        if self.bytes + size > MAX_BYTES:
            raise DataError(
                f"{name} takes the data past the limit of {MAX_BYTES >> 20} MB unpacked."
            )

    def take_file(self, name: str, size: int) -> None:
        self.check_bytes(name, size)
        self.bytes += size
        self.files += 1
        if self.files > MAX_FILES:
            raise DataError(f"{name} takes the data past the limit of {MAX_FILES:,} files.")

    def check_cells(self, name: str, rows: int, columns: int) -> None:
        if columns > MAX_COLUMNS:
            raise DataError(f"{name} has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
        if self.cells + rows * columns > MAX_CELLS:
            raise DataError(
                f"{name}, with {rows:,} rows of {columns:,} columns, takes the data past the "
                f"limit of {MAX_CELLS:,} cells."
            )

    def take_cells(self, name: str, rows: int, columns: int) -> None:
        self.check_cells(name, rows, columns)
        self.cells += rows * columns


def check_grid(steps: int, columns: int, span: str) -> None:
    if steps > MAX_STEPS or steps * columns > MAX_CELLS:
        raise ReadError(
            f"The data run {span}: {steps:,} steps of {columns:,} columns. The limits are "
            f"{MAX_STEPS:,} steps and {MAX_CELLS:,} cells. Check for a stray date, or give a "
            "longer step.",
            "step",
        )
