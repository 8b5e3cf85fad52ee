"""A table as LaTeX that fits the text width, and compiles alone or through `\\input`.

Text wraps, columns that still do not fit go into a second block, and a long table is cut into
blocks that a page can hold. No float or longtable is used, so it works inside the user's own
float and in two-column journals, where a block that is too wide is scaled down.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.text import decimals, printable
from forecasting.reports.export.latex_text import escape, scripts_in
from forecasting.reports.lettering import width, wrap
from forecasting.reports.style import quantity

Cells = Collection[tuple[int, str]]  # each by the position of its row and the name of its column
Remarks = Mapping[int, Sequence[str]]  # lines that run under a row, across its columns

# Widths are in ems. These hold for the standard classes at 10 to 12 points.
TEXT_WIDTHS = {r"\footnotesize": 38.0, r"\scriptsize": 42.0}
GAP = 0.8
TYPICAL, BOLD = 0.9, 1.15  # of `width`, which allows for wide letters
LONGEST_WORD = 11.0
NARROWEST_PROSE = 7.0
SENTENCE, REMARK_WIDTH = 25.0, 36.5
LINES_ON_A_PAGE = 42
MISSING = "–"

_NUMBER = r"[-−+<>]? ?\d[\d,]*\.?\d*(e[-−+]?\d+)?"
_NUMERIC = re.compile(rf"{_NUMBER}(( ± | to ){_NUMBER})? ?%?|n/a|{MISSING}|")
_EXPONENT = re.compile(r"(?<![\w.])(\d+\.?\d*)e(?:([-−])|\+)0*(\d+)\b")
_WORD = re.compile(r"[^ -]+-*")  # a line can break after a hyphen
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_SHOW = r"\noindent\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par"


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[str]
    numeric: bool
    least: float  # the width that it needs
    most: float  # the width at which no cell wraps

    @property
    def wraps(self) -> bool:
        return self.least < self.most


def latex(table: pd.DataFrame, *, title: str = "", note: str = "", bold: Cells = ()) -> str:
    """The title and the note are printed when the file is compiled alone."""
    table, remarks = _with_remarks(table)
    size, groups = min(_layouts(table, bold), key=lambda layout: len(layout[1]))
    blocks = [
        block
        for group in groups
        for block in _blocks(group, bold, remarks if group is groups[-1] else {})
    ]
    heading = rf"\noindent\textbf{{{_text(title)}}}\par\medskip" if title else ""
    footing = rf"\medskip\noindent{{\footnotesize\raggedright {_text(note)}\par}}" if note else ""
    scripts = scripts_in("".join([heading, footing, *blocks]))
    packages = dict.fromkeys([r"\usepackage{booktabs,graphicx}", *(s.package for s in scripts)])
    lines = [
        f"% {' '.join(printable(title).split())}" if title else "",
        f"% Compile this file alone, or \\input it after {''.join(packages)}",
        *(script.definition for script in scripts),
        r"\expandafter\ifx\csname @nodocument\endcsname\relax\else % compiled alone",
        rf"  \documentclass{{article}}{''.join(packages)}\begin{{document}}{heading}",
        rf"  \def\LoadscopeEnd{{{footing}\end{{document}}}}",
        r"\fi",
        rf"\begingroup\centering{size}\setlength{{\tabcolsep}}{{{GAP / 2}em}}",
        "\n\\bigskip\n".join(blocks),
        r"\endgroup\csname LoadscopeEnd\endcsname",
    ]
    return "\n".join(filter(None, lines)) + "\n"


def _with_remarks(table: pd.DataFrame) -> tuple[pd.DataFrame, Remarks]:
    """Whole sentences would be a few words to a line, so they leave a table of many columns."""
    kept = []
    remarks: dict[int, list[str]] = defaultdict(list)
    for place, (name, values) in enumerate(table.items()):
        cells = _written(values)
        if table.shape[1] < 4 or place < 2 or max(map(width, cells), default=0) < SENTENCE:
            kept.append(place)
            continue
        for row, cell in enumerate(cells):
            remarks[row] += [f"{name}: {_EXPONENT.sub(_power_of_ten, cell)}"] * (cell != MISSING)
    return table.iloc[:, kept], remarks


def _layouts(table: pd.DataFrame, bold: Cells) -> Iterator[tuple[str, list[list[Column]]]]:
    """The size of type and the groups of columns, from the most legible to the most compact."""
    for plus_minus in ("±", "\n±"):  # a deviation stands beside its mean, or under it
        columns = [_column(str(name), cells, bold, plus_minus) for name, cells in table.items()]
        for size, room in TEXT_WIDTHS.items():
            yield size, [_widened(group, room) for group in _groups(columns, room)]


def _column(name: str, values: pd.Series, bold: Cells, plus_minus: str) -> Column:
    cells = _written(values)
    numeric = all(_NUMERIC.fullmatch(cell) for cell in cells)
    cells = [_EXPONENT.sub(_power_of_ten, cell) for cell in cells]
    if numeric:
        cells = [cell.replace("-", "−").replace(" ± ", plus_minus) for cell in cells]
    words = [*name.split(), *_WORD.findall("" if numeric else " ".join(cells))]
    word = min(max(map(width, words), default=1), LONGEST_WORD)
    lines = "\n".join(cells).split("\n")
    most = max([word, *(width(line) * (TYPICAL if numeric else 1) for line in lines)])
    most *= BOLD if any(name == column for _, column in bold) else 1
    least = most if numeric or most <= LONGEST_WORD else max(word, NARROWEST_PROSE)
    return Column(name, cells, numeric, least, most)


def _written(values: pd.Series) -> list[str]:
    values = values.infer_objects()
    if values.dtype.kind == "M":
        whole_days = (values.dropna() == values.dropna().dt.normalize()).all()
        values = values.dt.strftime("%Y-%m-%d" if whole_days else "%Y-%m-%d %H:%M")
    elif values.dtype.kind == "f":
        sizes = values.dropna().abs()
        sizes = sizes[(sizes > 0) & (sizes < np.inf)]
        if sizes.empty or (sizes.min() >= 1e-3 and sizes.max() < 1e9):
            # The same decimals all down the column, so that its figures line up.
            whole = (sizes % 1 == 0).all()
            places = 0 if whole else max(decimals(sizes.median()), decimals(sizes.min()) - 1)
            values = values.map(f"{{:,.{places}f}}".format).where(np.isfinite(values), values)
    return [_cell(value) for value in values]


def _cell(value: Any) -> str:
    if np.ndim(value) == 0 and pd.isna(value):
        return MISSING
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return quantity(value) if isinstance(value, float) else " ".join(str(value).split())


def _power_of_ten(found: re.Match[str]) -> str:
    return f"{found[1]}×10" + f"{found[2] or ''}{found[3]}".translate(_RAISED)


def _needed(columns: Sequence[Column]) -> float:
    return sum(column.least for column in columns) + GAP * (len(columns) - 1)


def _groups(columns: Sequence[Column], room: float) -> list[list[Column]]:
    """Columns that fit side by side. The first, which names the rows, opens every group."""
    groups = [[*columns[:2]]] if columns else []
    for column in columns[2:]:
        if _needed([*groups[-1], column]) > room:
            groups.append([columns[0]])
        groups[-1].append(column)
    return groups


def _widened(columns: Sequence[Column], room: float) -> list[Column]:
    """Spare room goes to the text that would wrap most, and then to long headings."""
    wanted = sum(column.most - column.least for column in columns)
    share = max(room - _needed(columns), 0) / wanted if wanted else 1
    columns = [
        replace(c, least=c.most if share >= 1 else c.least + share * (c.most - c.least))
        for c in columns
    ]
    each = max(room - _needed(columns), 0) / len(columns)
    return [replace(c, least=c.least + each) if width(c.name) > c.least else c for c in columns]


def _blocks(columns: Sequence[Column], bold: Cells, remarks: Remarks) -> Iterator[str]:
    kinds = (f"p{{{c.least:.2f}em}}" if c.wraps else "r" if c.numeric else "l" for c in columns)
    end = r" \tabularnewline" if columns[-1].wraps else r" \\"  # \raggedright takes over \\
    heads = [*zip_longest(*(wrap(c.name, c.least)[::-1] for c in columns), fillvalue="")][::-1]
    opening = [
        rf"\sbox0{{\begin{{tabular}}{{@{{}}{''.join(kinds)}@{{}}}}",
        r"\toprule",
        *(" & ".join(map(escape, head)) + r" \\" for head in heads),
        r"\midrule",
    ]
    tall = remarks or any(c.wraps or "\n" in "".join(c.cells) for c in columns)
    across = rf"\multicolumn{{{len(columns)}}}{{@{{\quad}}p{{{REMARK_WIDTH}em}}@{{}}}}"

    def lines(row: int) -> Iterator[str]:
        yield " & ".join(_entry(column, row, bold) for column in columns) + end
        for remark in remarks.get(row, ()):
            yield rf"{across}{{\raggedright {_text(remark)}}} \tabularnewline"

    for page in _pages(columns, remarks, LINES_ON_A_PAGE - len(heads)):
        rows = ("\n".join(lines(row)) for row in page)
        body = ("\n\\addlinespace\n" if tall else "\n").join(rows)
        yield "\n".join(filter(None, [*opening, body, r"\bottomrule", r"\end{tabular}}", _SHOW]))


def _pages(columns: Sequence[Column], remarks: Remarks, room: int) -> Iterator[range]:
    start, used, count = 0, 0.0, len(columns[0].cells)
    for row in range(count):
        wrapped = (_height(c.cells[row], c.least) + 0.5 for c in columns if c.wraps)
        lines = max([1, *wrapped, *(2.5 for c in columns if "\n" in c.cells[row])])
        lines += sum(_height(remark, REMARK_WIDTH) for remark in remarks.get(row, ()))
        if used + lines > room and row > start:
            yield range(start, row)
            start, used = row, 0
        used += lines
    yield range(start, count)


def _height(text: str, ems: float) -> int:
    return len(wrap(text, ems / TYPICAL))


def _entry(column: Column, row: int, bold: Cells) -> str:
    lines = [(_text if column.wraps else escape)(line) for line in column.cells[row].split("\n")]
    text = r"\\".join(lines)
    if len(lines) > 1:
        text = rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\end{{tabular}}"
    if (row, column.name) in bold:
        text = rf"\textbf{{\boldmath {text}}}"
    return rf"\raggedright {text}" if column.wraps else text


def _text(text: str) -> str:
    """Running text, in which even a very long word can be broken."""
    parted = _WORD.sub(lambda word: "\n".join(wrap(word[0], LONGEST_WORD)), " ".join(text.split()))
    return r"\allowbreak{}".join(map(escape, parted.split("\n")))
