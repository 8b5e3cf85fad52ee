"""In a long table, the columns that say which series a row belongs to."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from forecasting.core.arrays import Indices
from forecasting.data.reading.files.cells import Cells, Table, as_text, encoded, sample
from forecasting.data.reading.tables.numbers import NUMBER
from forecasting.data.reading.units import unit_in
from forecasting.data.reading.vocabulary import IDENTIFIER, SERIES, UNIT, meaning, says, words

MOST_KEYS_TRIED = 8


def series_keys(table: Table, moments: Indices, wanted: str) -> list[str]:
    """One or two columns, or none. `moments` are equal for rows of one time in one file."""
    is_long = not (np.diff(moments) > 0).all() and len(pd.unique(moments)) < 0.8 * len(moments)
    named = [n for n in table.columns if says(SERIES, n) and meaning(n) in ("other", "load")]
    named = [name for name in named if not unit_in(name)][:MOST_KEYS_TRIED]
    if not is_long:
        # Series may also follow one another, or come one to a file.
        wordy = (n for n in named if meaning(n) == "other" or words(n).endswith(("zone", "area")))
        is_log = len(pd.unique(np.diff(moments[:200]))) > 50
        return [
            n
            for n in wordy
            if _in_blocks(table.columns[n], n) or (is_log and _takes_turns(table, n))
        ][:1]
    others = [n for n in table.columns if n not in named and _may_label(table.columns[n], n)]
    instants = pd.factorize(moments)[0]
    most = 4 * np.bincount(instants).max()  # a column with more values than that measures
    codes = {}
    for name in (*named, *others[:MOST_KEYS_TRIED]):
        code, labels = encoded(labels_in(table.columns[name]))
        if name in named or len(labels) <= min(float(most), len(code) / 2):
            codes[name] = code + 1, labels

    def merit(name: str) -> tuple[bool, ...]:
        labels = codes[name][1]
        is_text = not all(label.isdecimal() for label in labels[:20])
        return wanted in labels, not UNIT.fullmatch(words(name)), is_text, name in named

    ranked = sorted(codes, key=merit, reverse=True)
    for keys in (*combinations(ranked, 1), *combinations(ranked, 2)):
        rows = instants
        for name in keys:
            rows = rows * (len(codes[name][1]) + 1) + codes[name][0]
        if len(pd.unique(rows)) > 0.9 * len(rows):
            return list(keys)
    return [name for name in ranked if name in named and _are_labels(codes[name][1])][:1]


def labels_in(cells: Cells) -> Cells:
    """A name that is written once, as in a merged cell, stands for the rows below it."""
    text = as_text(cells)
    is_sparse = text.null_count * 2 >= len(text) and text[0].is_valid
    return (pc.fill_null_forward(text) if is_sparse else text).fill_null("")


def _may_label(cells: Cells, name: str) -> bool:
    """Words, whatever their column is called; numbers only under a name that measures nothing."""
    examples = sample(cells)
    if not all(map(NUMBER.fullmatch, examples)):
        return meaning(name) not in ("weather", "holiday", "day_type")
    return bool(examples) and meaning(name) == "other" and _are_labels(examples)


def _are_labels(cells: Sequence[str]) -> bool:
    return not any(NUMBER.fullmatch(c) and c.count(".") + c.count(",") == 1 for c in cells[:50])


def _takes_turns(table: Table, name: str) -> bool:
    """In a log of events, sensors are mixed and never share a stamp."""
    examples = sample(table.columns[name])
    is_wordy = not any(map(NUMBER.fullmatch, examples)) and words(name).endswith(("id", "name"))
    return is_wordy and 1 < len(set(examples)) <= len(examples) / 6


def _in_blocks(cells: Cells, name: str) -> bool:
    examples = sample(cells)
    if len(set(examples[:20])) > 1 or not _are_labels(examples) or not examples:
        return False
    if examples[0].isdecimal() and not IDENTIFIER.fullmatch(words(name)):
        return False
    codes, labels = encoded(cells)
    return bool((codes >= 0).all() and np.count_nonzero(np.diff(codes)) < 50 * len(labels))
