"""JSON into tables: lists of records, or lists of values side by side, at any depth."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from forecasting.core.errors import DataError
from forecasting.data.reading.files.cells import Origin, Table, cell_text, distinct_names
from forecasting.data.reading.files.limits import Allowance
from forecasting.data.reading.files.statements import with_statements
from forecasting.data.reading.journal import NoTable
from forecasting.data.reading.times.dates import shape_of

Columns = dict[str, list[Any]]
DEEPEST = 8


def json_tables(origin: Origin, text: str, allowance: Allowance) -> list[Table]:
    """The single values beside a table are its metadata."""
    document = _parsed(origin, text)
    found = list(_tables(document, "value", []))
    longest = max((_rows(columns) for _, columns, _ in found), default=0)
    # A few rows beside a much longer list describe it.
    found = [each for each in found if _rows(each[1]) > min(longest / 24, 6)]
    tables = []
    for name, columns, parents in found:
        allowance.take_cells(str(origin), _rows(columns), len(columns))
        cells = [pa.array(map(_text, values), pa.string()) for values in columns.values()]
        table = Table(
            Origin(name, str(origin), is_sheet=True) if len(found) > 1 else origin,
            dict(zip(distinct_names(list(columns)), cells, strict=True)),
            separator=",",  # its numbers have a decimal point
        )
        remarks = [[f"{key}: {value}"] for parent in parents for key, value in _scalars(parent)]
        tables.append(with_statements(table, remarks))
    if not tables:
        raise NoTable(f"{origin} is JSON, but holds no list of times and numbers.")
    return tables


def _rows(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _parsed(origin: Origin, text: str) -> Any:
    lines = text.strip().split("\n")
    is_line_by_line = len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[0][0] == "{"
    try:
        return json.loads(f"[{','.join(filter(str.strip, lines))}]" if is_line_by_line else text)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{origin} is JSON that is cut short or damaged: {error}.") from None


def _tables(node: Any, name: str, parents: list[Any]) -> Iterator[tuple[str, Columns, list[Any]]]:
    if len(parents) > DEEPEST or not isinstance(node, dict | list) or not node:
        return
    if columns := _columns(node, name, parents[-1] if parents else {}):
        yield name, columns, [*parents, node]
    elif isinstance(node, dict):
        for key, child in node.items():
            yield from _tables(child, key, [*parents, node])
    else:
        for child in node:
            own = child.get("name") or child.get("id") if isinstance(child, dict) else None
            yield from _tables(child, str(own or name), parents)


def _columns(node: dict[str, Any] | list[Any], name: str, parent: dict[str, Any]) -> Columns:
    """The table that this node is, if it is one."""
    if isinstance(node, dict):
        if all(map(_is_time, list(node)[:3])):
            values = list(node.values())
            if all(isinstance(value, dict) for value in values):
                return {"time": list(node), **_records(values)}
            return {"time": list(node), name: values}
        lists = {k: v for k, v in node.items() if isinstance(v, list) and v and _is_flat(v)}
        longest = max(map(len, lists.values()), default=0)
        lists = {key: values for key, values in lists.items() if len(values) == longest}
        return lists if len(lists) > 1 else {}
    if isinstance(index := parent.get("index"), list) and len(index) == len(node) and index != node:
        node = [
            [t, *row] if isinstance(row, list) else row for t, row in zip(index, node, strict=True)
        ]
        parent = {"columns": ["time", *parent.get("columns", ())]}
    if all(isinstance(row, list) and len(row) > 1 and _is_flat(row) for row in node):
        width = min(map(len, node))
        named = (v for v in parent.values() if isinstance(v, list) and len(v) == width)
        names = next((v for v in named if all(isinstance(each, str) for each in v)), None)
        names = names or ["time", name, *[""] * width]
        return dict(zip(distinct_names(names), map(list, zip(*node, strict=False)), strict=False))
    if all(isinstance(row, dict) for row in node):
        holds_tables = any(isinstance(v, list) and len(v) > 3 for v in node[0].values())
        return {} if holds_tables or len(node[0]) < 2 else _records(node)
    return {}


def _records(rows: list[dict[str, Any]]) -> Columns:
    flat = [dict(_scalars(row, keep_path=True)) for row in rows]
    names = dict.fromkeys(name for row in flat for name in row)
    return {name: [row.get(name) for row in flat] for name in names}


def _scalars(node: Any, *, keep_path: bool = False, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if not isinstance(node, dict) or depth > DEEPEST or (depth and any(map(_is_time, node))):
        return
    for key, value in node.items():
        if isinstance(value, dict):
            for inner, scalar in _scalars(value, keep_path=keep_path, depth=depth + 1):
                yield (f"{key} {inner}" if keep_path else inner), scalar
        elif not isinstance(value, list) and not _is_time(key):
            yield key, value


def _is_flat(values: list[Any]) -> bool:
    return not any(isinstance(value, dict | list) for value in values)


def _is_time(key: str) -> bool:
    return bool(shape_of(key) or (key.isdecimal() and len(key) in (10, 13)))


def _text(value: Any) -> str | None:
    return None if isinstance(value, dict | list) else cell_text(value)
