"""A floor under the load, and similar days behind a solar or a wind park."""

import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.data.dataset import Factor
from forecasting.outlook.explanation import similar_days
from forecasting.outlook.outlook import outlook
from forecasting.outlook.risk import Bound, Day, spans_label
from forecasting.outlook.scenario import Scenario
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, LAST_WEEK, exact_method, morning  # noqa: F401

TOWN = town(72)
REVERSE_FLOW = Bound("floor", 0)


def test_the_chance_and_the_hours_below_a_floor():
    curve, errors = np.full(48, 10.0), np.zeros((4, 48))
    errors[:3, 22:26] = errors[0, 20:30] = errors[:3, 47] = -20
    errors[3, 5] = -10  # which touches the floor, and does not cross it
    day = Day(town(3, 30), 0, curve, errors)
    assert day.chance_below(0) == 0.75
    assert day.hours_below(0).expected == (5.5 + 2.5 + 2.5) / 4
    assert spans_label(day.likely_spans(REVERSE_FLOW)) == "11:00 to 13:00 and 23:30 to 24:00"


def test_a_floor_is_a_limit_upside_down():
    rng = np.random.default_rng(0)
    curve, errors = rng.normal(size=24), rng.normal(size=(200, 24))
    day, mirrored = Day(TOWN, 0, curve, errors), Day(TOWN, 0, -curve, -errors)
    assert 0 < day.chance_below(-3) == mirrored.chance_above(3) < 1


def test_the_hours_are_the_real_ones_on_a_day_on_which_the_clocks_change():
    london = replace(TOWN, timezone="Europe/London")
    day = Day(london, london.position(date(2021, 3, 28)), -np.ones(24), np.zeros((2, 24)))
    assert day.hours_below(0).expected == 23


def test_more_solar_raises_the_chance_of_falling_below_the_floor():
    study = Study(morning(TOWN, 70)).with_floor(600)
    sunny = Scenario().changed({"name": "Sunny", "solar.size": 900})
    table = Briefing(study, [study.outlook(EXACT)], [sunny]).comparison
    assert (
        table["chance below floor %"].tolist() == table["floor chance change"].tolist() == [0, 100]
    )
    assert table["expected hours below"][1] > 2


def test_a_study_keeps_its_floor_for_the_morning_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Study(morning(town(72, weather=False, offset=-1000), 70), variants=(LAST_WEEK,)).save("n.study")
    assert main(["study", "n.study", "--floor", "0"]) == 0
    assert "Floor: 0" in capsys.readouterr().out
    run = ["forecast", "n.study", "--alert", "risk=50", "--json", "n.json", "--report", "n.html"]
    assert main(run) == 3
    assert "Chance of reverse flow on Mon 10 May: over 99%" in capsys.readouterr().err
    assert "hours of reverse flow" in Path("n.html").read_text(encoding="utf-8")
    hours = json.loads(Path("n.json").read_text())["days"][0]["hours_below_floor"]
    assert hours["expected"] == pytest.approx(12, abs=3)  # the curve swings about zero
    assert hours["likely"][0][0].startswith("2021-05-10T0")
    assert main([*run, "--floor", "-500"]) == 0
    assert main([*run, "--floor", "nan"]) == 2
    assert Study.open("n.study").floor == 0


def nearest(kind, effect):
    """Long ago, one Tuesday had the very sun or wind of the Monday to forecast."""
    amounts = np.random.default_rng(1).uniform(0, 1, 72)
    amounts[[8, 70]] = 1.6
    values, base = amounts.repeat(24), town(72, weather=False)
    data = replace(base, load=base.load - effect * values)
    result = outlook(morning(data.with_factors({kind: Factor(values, True, kind)}), 70), LAST_WEEK)
    return similar_days(result, result.days[0])[0].date


@pytest.mark.parametrize("kind", ["solar", "wind", "weather"])
def test_sun_and_wind_choose_similar_days_only_where_they_move_the_load(kind):
    assert nearest(kind, effect=200) == pd.Timestamp("2021-03-09")
    assert nearest(kind, effect=0) == pd.Timestamp("2021-05-03")
