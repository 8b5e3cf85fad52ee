"""Tables, charts and diagrams as plain data, for the shell to print and the pages to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Cell = str | int | float


@dataclass(frozen=True)
class PaperTable:
    """Each row starts with its label. Over seeds, floats are averaged and counts ranged."""

    title: str
    columns: tuple[str, ...]  # with units
    rows: Sequence[tuple[Cell, ...]]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.columns)


@dataclass(frozen=True, eq=False)
class Chart:
    """Curves over one axis. A series named "Actual" is drawn as the truth."""

    title: str
    x_label: str
    y_label: str
    x: Any  # numbers or timestamps
    series: Mapping[str, Any]
    caption: str  # a computed sentence that says what the chart shows
    log_y: bool = False
    panels: bool = False  # one panel a series, for curves of unlike size

    @property
    def frame(self) -> pd.DataFrame:
        """The points: a column for the axis, then one for each series."""
        curves = {f"{name}: {self.y_label}": values for name, values in self.series.items()}
        return pd.DataFrame({self.x_label: self.x, **curves})


@dataclass(frozen=True)
class Diagram:
    """Steps from left to right. A tuple is a step whose boxes stand side by side."""

    title: str
    steps: tuple[str | tuple[str, ...], ...]
    loops: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # label: (from, back to)


def over_seeds(tables: Sequence[PaperTable]) -> PaperTable:
    """One table of text from the same table of every seed: mean ± standard deviation."""
    rows: dict[Cell, list[tuple[Cell, ...]]] = {}
    for table in tables:
        for row in table.rows:
            rows.setdefault(row[0], []).append(row)
    merged = [tuple(map(_merge, zip(*same, strict=True))) for same in rows.values()]
    return PaperTable(tables[0].title, tables[0].columns, merged)


def number_text(value: float, like: float | None = None) -> str:
    """A number to about four figures, or to as many decimals as `like` would take."""
    size = abs(value if like is None else like)
    if not np.isfinite(value):
        return "n/a"
    if 0 < size < 1e-3:
        return f"{value:.2e}"
    decimals = 3 - int(np.log10(size)) if size >= 1 else 4
    return f"{value:,.{max(decimals, 0)}f}"


def _merge(cells: tuple[Any, ...]) -> str:
    if any(isinstance(cell, str) for cell in cells):
        commonest = max(cells, key=cells.count)
        agreeing = cells.count(commonest)
        share = "" if agreeing == len(cells) else f" ({agreeing} of {len(cells)} seeds)"
        return f"{commonest}{share}"
    if all(isinstance(cell, int | np.integer) for cell in cells):
        return str(cells[0]) if min(cells) == max(cells) else f"{min(cells)} to {max(cells)}"
    mean = float(np.mean(cells))
    if not np.ptp(cells) > 0:
        return number_text(mean)
    return f"{number_text(mean)} ± {number_text(float(np.std(cells, ddof=1)), like=mean)}"
