"""A study that holds later rows and later forecasts still replays a day from its past alone."""

from dataclasses import replace
from typing import get_args

import pandas as pd
import pytest

import forecasting
from forecasting.data.reading import tidy
from forecasting.methods.record import Record
from forecasting.outlook.request import Request
from forecasting.plugins.leaks import scrambled_table
from forecasting.study.misfits import Kind
from forecasting.study.study import Study
from tests.made_up import town
from tests.methods.every_method import EVERY_METHOD
from tests.methods.leak_check import shortened

TOWN = town(35, 240)
FIRST_MORNING, REPLAYED, LAST_MORNING = (TOWN.time(day * TOWN.slots) for day in (28, 30, 34))


def morning(table, origin):
    """The load up to midnight, and the weather of the day that starts then."""
    table = table[table.timestamp < origin + pd.Timedelta(days=1)].copy()
    table.loc[table.timestamp >= origin, ["load", "price"]] = None
    return table


def assert_replay_is_blind(name, folder):
    table = tidy(TOWN)
    first = Study(forecasting.read(morning(table, FIRST_MORNING))).with_method(shortened(name))
    first = first.with_outlook(first.outlook())

    def replayed(rows, path):
        study, _ = first.with_rows(morning(rows, LAST_MORNING), accept=get_args(Kind))
        study.with_outlook(study.outlook()).save(path)
        outlook = Study.open(path).outlook(request=Request(day=REPLAYED.date()))
        assert TOWN.time(outlook.groups[0].run.fitted_at) == FIRST_MORNING, "It did not resume."
        return outlook.table()[["timestamp", "forecast", "q10", "q90"]]

    honest = replayed(table, folder / "honest.study")
    blind = replayed(scrambled_table(table, REPLAYED, REPLAYED), folder / "scrambled.study")
    pd.testing.assert_frame_equal(honest, blind, check_exact=True, obj="The forecast")


@pytest.mark.parametrize("name", EVERY_METHOD)
def test_a_resumed_study_is_blind_to_the_future(name, tmp_path):
    assert_replay_is_blind(name, tmp_path)


def test_the_check_catches_a_warm_start_that_knows_the_future(monkeypatch, tmp_path):
    def with_later_errors(study, request):
        if not request.day:
            return study.warm_starts
        earlier, later = study.warm_starts
        bias = later.record.issued[-1].forecast.mean() / 50  # more would meet the bands' limits
        issued = [replace(each, forecast=each.forecast + bias) for each in earlier.record.issued]
        return (replace(earlier, record=Record(tuple(issued))),)

    monkeypatch.setattr(Study, "starts_for", with_later_errors)
    with pytest.raises(AssertionError, match="The forecast"):
        assert_replay_is_blind("yesterday", tmp_path)
