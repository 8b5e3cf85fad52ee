"""No slider is decoration: each setting of each method changes its forecasts or its findings."""

import json
from functools import cache, reduce

import pytest

import forecasting
from forecasting.methods.registry import METHODS
from tests.made_up import town
from tests.methods.every_method import skip_if_missing


def preference(entry):
    return bool(entry.method.missing_extra()), entry.name == "acpso-svr", entry.headline


def distinct_settings():
    """Methods share parts, so each field of each part is tried in one cheap method with it."""
    found = {}
    for entry in sorted(METHODS.values(), key=preference):
        for control in entry.method.controls():
            if isinstance(control.value, str) and not control.choices:
                continue  # free text, such as a path, has no other values to try
            part = reduce(getattr, control.path.split(".")[:-1], entry.method)
            label = f"{entry.name}.{control.path}"
            case = pytest.param(entry.name, control, id=label, marks=skip_if_missing(entry.name))
            found.setdefault((type(part), control.path), case)
    return list(found.values())


def other_values(control):
    if isinstance(control.value, bool):
        return [not control.value]
    if control.choices:
        return [choice for choice in control.choices if choice != control.value]
    kind = type(control.value)
    middle = kind((control.low + control.value) / 2)
    values = (middle, kind(control.low), kind(control.high))
    return [value for value in values if value != control.value]


def shortened(name):
    """A setting that tells after three epochs tells after thirty."""
    paths = {control.path for control in METHODS[name].method.controls()}
    return dict.fromkeys(paths & {"learner.epochs"}, 3)


@cache
def outcome(name, path=None, value=None):
    changes = shortened(name) | ({path: value} if path else {})
    settings = {f"{name}.{path}": value for path, value in changes.items()}
    result = forecasting.backtest(town(100, 240), name, days=1, settings=settings).require_any()
    return result.table.forecast.tolist(), json.dumps(result.results[0].findings)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "control"), distinct_settings())
def test_every_setting_changes_a_result(name, control):
    assert control.help
    assert any(
        outcome(name, control.path, value) != outcome(name) for value in other_values(control)
    )
