"""No slider is decoration: each setting of each method changes its forecasts or its findings."""

import json
from functools import cache, reduce

import pytest

import forecasting
from forecasting.methods.registry import METHODS
from tests.made_up import town


def distinct_settings():
    """Methods share parts, so each field of each part is tried in the first method that has it."""
    found = {}
    rivals_first = sorted(METHODS.values(), key=lambda entry: entry.headline)
    for entry in rivals_first:
        if entry.method.missing_extra():
            continue
        for control in entry.method.controls():
            *parents, field = control.path.split(".")
            part = reduce(getattr, parents, entry.method)
            case = pytest.param(entry.name, control, id=f"{entry.name}.{control.path}")
            found.setdefault((type(part), field), case)
    return list(found.values())


def other_values(control):
    if isinstance(control.value, bool):
        return [not control.value]
    if control.choices:
        return [choice for choice in control.choices if choice != control.value]
    kind = type(control.value)
    middle = kind((control.low + control.value) / 2)
    values = (kind(control.low), middle, kind(control.high))
    return [value for value in values if value != control.value]


@cache
def outcome(name, path=None, value=None):
    settings = {f"{name}.{path}": value} if path else {}
    result = forecasting.backtest(town(100, 240), name, days=1, settings=settings).require_any()
    return result.table.forecast.tolist(), json.dumps(result.results[0].findings)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "control"), distinct_settings())
def test_every_setting_changes_a_result(name, control):
    assert control.help
    assert any(
        outcome(name, control.path, value) != outcome(name) for value in other_values(control)
    )
