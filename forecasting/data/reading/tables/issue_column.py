"""The column that says when each row of a forecast was issued."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.data.reading.files.cells import Table, encoded
from forecasting.data.reading.vocabulary import ISSUED, NOT_THE_STAMP, find_name, says

NO_COLUMN = "none"


def issue_column(table: Table, shapes: Mapping[str, str], asked: str | None) -> str | None:
    """By its name, or as the column that tells apart the rows of one time. `shapes` are by name.

    Whether it lies before the rows' own times is seen only once both are read.
    """
    if asked:
        return find_name(asked, table.columns) if asked != NO_COLUMN else None
    dated = [name for name, shape in shapes.items() if shape != "clock"]
    if len(dated) < 2:
        return None
    if named := [name for name in dated if says(ISSUED, name)]:
        has_stamp = any(name not in named and not says(NOT_THE_STAMP, name) for name in dated)
        return named[0] if has_stamp else None
    if len(dated) > 2:
        return None
    codes = {name: encoded(table.columns[name])[0].astype(np.int64) for name in dated}
    counts = {name: own.max() + 1 for name, own in codes.items()}
    pairs = len(pd.unique(codes[dated[0]] * (counts[dated[1]] + 1) + codes[dated[1]]))
    rarer = min(dated, key=lambda name: counts[name])
    return rarer if pairs > 1.3 * max(counts.values()) and shapes[rarer] == "datetime" else None
