"""Columns of cells into numbers or categories, whatever their decimal marks and units."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.text import counted
from forecasting.data.dataset import TEMPERATURES
from forecasting.data.reading.files.cells import (
    Cells,
    Stated,
    Table,
    as_text,
    encoded,
    filled,
    floats,
    is_text,
    looked_up,
    matches,
    sample,
)
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, listed, quoted
from forecasting.data.reading.units import conversion, scale_in, unit_in, unit_named
from forecasting.data.reading.vocabulary import ELECTRIC, meaning

_PARTS = (
    r"(?P<sign>[-+−–(]?) ?[$€£¥]? ?(?P<digits>-?[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r" ?(?P<after>[^\d:]{0,12}|W/m2)"
)
NUMBER = re.compile(_PARTS)
PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
AMBIGUOUS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"  # the mark may be decimal, or may group thousands
POINT = r"^-?(\d*|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?$"
COMMA = r"^-?(\d*|\d{1,3}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?$"
MARKER = (
    r"(?i)^([^\pL\pN]*|#.*|n[/.]?[aedv]\.?|nan|null|none|nil|missing|empty|[-+]?inf(inity)?"
    r"|无|缺失|空)$"
)
HARMLESS_AFTER = re.compile(r"[-)*°$€£元度]?|[AE]|[$€£]/\w+")  # signs, footnotes and quality marks
CODED = r"^[-+]?\d{4,6},[0-9A-Z]$"
HIGH_AND_LOW = r"^(?P<a>-?\d+(?:\.\d+)?) ?°?[CF]? ?[/~] ?(?P<b>-?\d+(?:\.\d+)?) ?°?[CF]?$"
TRUTH = {"true": 1, "false": 0, "yes": 1, "no": 0, "y": 1, "n": 0, "是": 1, "否": 0}


@dataclass(frozen=True)
class Column:
    values: Array
    unit: str = ""
    categories: tuple[str, ...] = ()  # if any, the values are positions in this tuple
    meaning: str = "other"  # as in the vocabulary

    def take(self, rows: Indices | Mask) -> Self:
        return replace(self, values=self.values[rows])

    @property
    def is_empty(self) -> bool:
        return bool(np.isnan(self.values).all())


class ColumnReader:
    """Reads one table's columns. Each cell is read by its own shape where that settles it."""

    def __init__(self, table: Table, journal: Journal) -> None:
        self.table, self.journal = table, journal

    def read(self, name: str) -> Column:
        cells, legend = self.table.columns[name], self.table.legend.get(name, "")
        values = self._plain(cells)
        if values is None:
            column = self._written(name, as_text(cells))
        else:
            column = Column(np.where(np.isinf(values), np.nan, values))
        unit = column.unit or unit_named(legend) or unit_in(legend) or unit_in(name)
        kind = meaning(name)
        if kind in ("other", "power") and (legend or unit):
            kind = meaning(f"{name} {legend} ({unit})")
        scale = scale_in(legend) * scale_in(name)
        if kind in (*ELECTRIC, "other") and scale == 1 and not unit:
            scale = self.table.stated.load_scale
        if scale != 1 and not column.categories:
            self.journal.alert(f"{quoted(name)} is stated to count in units of {scale:g}.")
            column = replace(column, values=np.round(column.values * scale, 9))
        return replace(column, unit=unit or self._unit_of_table(kind), meaning=kind)

    def _unit_of_table(self, kind: str) -> str:
        stated = self.table.stated
        if kind in TEMPERATURES:
            return stated.temperature_unit
        return stated.load_unit if kind in (*ELECTRIC, "rival", "other") else ""

    def _plain(self, cells: Cells) -> Array | None:
        """The quick way, for columns that hold nothing but numbers as programs write them."""
        examples = cells[:24].drop_null().to_pylist() if is_text(cells) else []
        if not all(re.match(PLAIN, cell) for cell in examples):
            return self._with_decimal_comma(cells, examples)  # a cast is slow to fail
        try:
            values = floats(cells)
        except pa.ArrowInvalid:
            return None
        if is_text(cells) and (self.table.separator != "," or self.journal.options.decimal):
            dotted = [cell for cell in sample(cells) if "." in cell]
            if all(re.match(AMBIGUOUS, cell) for cell in dotted) and (values % 1 > 0).any():
                return None
        return values

    def _with_decimal_comma(self, cells: Cells, examples: list[str]) -> Array | None:
        """The quick way for a column whose only marks are commas that cannot group thousands."""
        is_clear = any(re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", cell) for cell in examples)
        if not is_clear or self.journal.options.decimal == "point":
            return None
        if not matches(cells.drop_null(), r"^-?\d+(,\d+)?$").all():
            return None
        if self._is_coded(sample(cells)):
            return None
        self.journal.note("Numbers have a decimal comma.", "decimal")
        return floats(pc.replace_substring(cells, ",", "."))

    def _written(self, name: str, text: Cells) -> Column:
        text = pc.if_else(matches(text, MARKER), None, text)
        examples = sample(text)
        if self._is_coded(examples):
            return self._without_codes(name, text)
        pairs = sum(bool(re.match(HIGH_AND_LOW, cell)) for cell in examples)
        if pairs * 2 > len(examples) and meaning(name) == "temperature":
            self.journal.note(f"{quoted(name)} holds a high and a low; their mean is used.")
            both = pc.extract_regex(text, HIGH_AND_LOW)
            mean = (floats(pc.struct_field(both, "a")) + floats(pc.struct_field(both, "b"))) / 2
            return Column(mean, unit_in(examples[0]))
        if sum(bool(NUMBER.fullmatch(cell)) for cell in examples) * 2 < len(examples):
            return _categories(text)
        parts = pc.extract_regex(text, f"^{_PARTS}$")
        sign, digits, after = (pc.struct_field(parts, at) for at in range(3))
        digits = pc.replace_substring_regex(digits, "['’ ]", "")
        values = self._numbers(name, digits)
        codes, endings = encoded(after)
        scales, unit = _scales(endings, codes)
        negative = matches(sign, "[-−–(]") | matches(after, "^-$")
        values = np.where(negative, -values, values) * looked_up(codes, scales)
        unread = filled(text) & ~np.isfinite(values)
        if unread.sum() * 2 > filled(text).sum():
            return _categories(text)
        if unread.any():
            self.journal.alert(
                f"{quoted(name)} has {counted(int(unread.sum()), 'cell')} with no clear number, "
                f"left empty: {listed(text.filter(unread)[:50].unique().to_pylist(), 3)}."
            )
        return Column(np.where(unread, np.nan, values), unit)

    def _is_coded(self, examples: list[str]) -> bool:
        """Padded counts with a quality code after a comma, which unlike a decimal hardly varies."""
        if self.journal.options.decimal or not all(re.match(CODED, cell) for cell in examples):
            return False
        codes = Counter(cell[-1] for cell in examples)
        is_steady = sum(count for _, count in codes.most_common(2)) >= 0.8 * len(examples)
        is_padded = any(re.match(r"[-+]?0", cell) for cell in examples)
        varies = len({cell[:-2] for cell in examples}) >= (2 if is_padded else 12)
        return len(set(map(len, examples))) == 1 and "0" not in codes and is_steady and varies

    def _without_codes(self, name: str, text: Cells) -> Column:
        """A count of all nines is missing. A temperature that is padded so counts tenths."""
        is_count = matches(text, CODED) & ~matches(text, r"^[-+]?9+,")
        values = floats(
            pc.if_else(is_count, pc.replace_substring_regex(text, r"^\+|,.$", ""), None)
        )
        in_tenths = meaning(name) in TEMPERATURES
        self.journal.note(
            f"{quoted(name)} holds a count{' of tenths' * in_tenths} and, after the comma, a "
            "quality code.",
            "decimal",
        )
        return Column(values / 10 if in_tenths else values)

    def _numbers(self, name: str, digits: Cells) -> Array:
        point, comma = matches(digits, POINT), matches(digits, COMMA)
        ambiguous = matches(digits, AMBIGUOUS)
        only_point, only_comma = point & ~comma, comma & ~point
        as_point = _cast(pc.replace_substring(digits, ",", ""), point)
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        as_comma = _cast(swapped, comma)
        # 0.125 and 0,125 fit both patterns, but no thousands start with a zero.
        only_point |= matches(digits, r"^-?0\d*\.\d+$")
        only_comma |= matches(digits, r"^-?0\d*,\d+$")
        mark = self.journal.options.decimal or _majority(
            int(only_point.sum()), int(only_comma.sum())
        )
        if mark is None and ambiguous.any():
            clear = as_point[point & ~ambiguous]
            mark = self._table_mark or _nearer(clear, as_point[ambiguous], as_comma[ambiguous])
            mark = mark or self._customary_mark(name, digits.filter(ambiguous)[0].as_py())
        if mark == "comma":
            self.journal.note("Numbers have a decimal comma.", "decimal")
        elif matches(digits, ",").any():
            self.journal.note("Commas inside numbers mark thousands.", "decimal")
        return np.where(only_comma | (ambiguous & (mark == "comma")), as_comma, as_point)

    @cached_property
    def _table_mark(self) -> str | None:
        marks: Counter[str] = Counter()
        for cells in list(filter(is_text, self.table.columns.values()))[:40]:
            for cell in sample(cells):
                point, comma = (bool(re.match(form, cell)) for form in (POINT, COMMA))
                if re.match(r"-?0[.,]\d+$", cell):
                    point, comma = "." in cell, "," in cell
                marks.update(point=point and not comma, comma=comma and not point)
        return _majority(marks["point"], marks["comma"])

    def _customary_mark(self, name: str, example: str) -> str:
        separator = self.table.separator
        if separator == ",":
            return "point"
        if "." in example and separator != ";":
            self.journal.note("Numbers such as 1.234 were read with a decimal point.", "decimal")
            return "point"
        raise Question(
            f"In {self.table.origin}, {quoted(example)} under {quoted(name)} may have a decimal "
            "mark or a thousands mark.",
            "decimal",
            {
                "point": f"It is {_spelt(example.replace(',', ''))}",
                "comma": f"It is {_spelt(example.replace('.', '').replace(',', '.'))}",
            },
            {name: sample(self.table.columns[name])[:FEW_CELLS]},
        )


def unscaled_numbers(table: Table, name: str, journal: Journal) -> Array:
    """For a column of times, to which no scale that the file states for its load applies."""
    return ColumnReader(replace(table, stated=Stated()), journal).read(name).values


def _cast(digits: Cells, valid: Mask) -> Array:
    return floats(pc.if_else(valid & matches(digits, PLAIN), digits, None))


def _spelt(number: str) -> str:
    return f"{float(number):.10g}" + (", a whole number" if "." not in number else "")


def _majority(points: int, commas: int) -> str | None:
    return None if points == commas else "point" if points > commas else "comma"


def _nearer(clear: Array, as_point: Array, as_comma: Array) -> str | None:
    """Beside 987, the cell 1.012 is a thousand and twelve; beside 2, it is about one."""
    clear = np.abs(clear[np.abs(clear) > 0])
    if len(clear) < 3:
        return None
    point, comma = (
        abs(np.log10(np.median(np.abs(values)) / np.median(clear)))
        for values in (as_point, as_comma)
    )
    return None if min(point, comma) > 1 else _majority(int(point < comma), int(comma < point))


def _scales(endings: list[str], codes: Indices) -> tuple[list[float], str]:
    """What follows the digits: a factor into the commonest unit, or NaN if not understood."""
    units = [unit_named(ending) if ending.lower() != "k" else "" for ending in endings]
    counts = np.bincount(codes[codes >= 0], minlength=len(units))
    unit = max(zip(counts * [bool(u) for u in units], units, strict=True), default=(0, ""))[1]

    def scale(ending: str, own: str) -> float:
        if not own:
            return 1.0 if HARMLESS_AFTER.fullmatch(ending) else np.nan
        return conversion(own, unit)

    return [scale(ending, own) for ending, own in zip(endings, units, strict=True)], unit


def _categories(text: Cells) -> Column:
    codes, names = encoded(text)
    if all(name.lower() in TRUTH for name in names):
        return Column(looked_up(codes, (TRUTH[name.lower()] for name in names)))
    spellings: dict[str, tuple[int, str]] = {}  # "Sunny" and "sunny" are one category
    places = [spellings.setdefault(name.casefold(), (len(spellings), name))[0] for name in names]
    return Column(looked_up(codes, places), categories=tuple(n for _, n in spellings.values()))
