"""How the data are read stays editable, whatever the study has been through."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.reading import Question, ReadOptions, read
from forecasting.outlook.request import Request
from forecasting.outlook.weather_table import daily_table, from_daily
from forecasting.study.study import Study
from tests.data.reading.look_alikes import air, series
from tests.mornings import exact_method as exact_method
from tests.mornings import rows
from tests.study.steps import TOWN, file_of, history, issued, load_of, of_files, reopened

FIRST = history(weather_days=0)
NEXT = rows(TOWN, 70, "load", "price", "temperature").assign(holiday=0)
DESCRIPTIONS = [
    {"country": "DE"},
    {"holidays": "2021-05-11", "workdays": "2021-03-10"},
    {"exclude": "2021-04-01..2021-04-02"},
    {"known": "price"},
    {"ignore": "price"},
    {"rivals": "price"},
    {"unit": "kW"},
    {"timezone": "Asia/Tokyo"},
    {"temperature_unit": "F"},
]


@pytest.mark.parametrize("changes", [*DESCRIPTIONS, {"step": 120}, {"load": "price"}], ids=str)
def test_a_change_gives_what_reading_so_from_the_start_would_and_can_be_taken_back(changes):
    study = reopened(of_files(FIRST).with_rows(NEXT)[0])
    changed = study.read_with(changes)
    expected = read(file_of(pd.concat([FIRST, NEXT])), ReadOptions(**changes)).dataset
    assert changed.data.digest == expected.digest != study.data.digest
    unset = {name: getattr(ReadOptions(), name) for name in changes}
    assert reopened(changed).read_with(unset).data.digest == study.data.digest


@pytest.mark.parametrize("changes", DESCRIPTIONS, ids=str)
def test_data_that_came_without_files_can_be_described_anew_too(changes):
    study = reopened(Study(read(FIRST).dataset).with_rows(NEXT)[0])
    expected = read(pd.concat([FIRST, NEXT]), ReadOptions(**changes)).dataset
    assert study.read_with(changes).data.digest == expected.digest


@pytest.mark.parametrize("holds_files", [True, False])
@pytest.mark.parametrize(("unit", "factor"), [("GW", 1e-3), ("kWh", 1e3)])
def test_another_unit_converts_all_that_is_measured_in_the_load(holds_files, unit, factor):
    table = FIRST.rename(columns={"load": "Load (MW)"}).assign(**{"load forecast": FIRST.load + 5})
    study = of_files(table)
    study = study if holds_files else Study(study.data, variants=study.variants)
    study = reopened(issued(study.with_limit(1500).with_floor(-20)))
    changed = study.read_with({"unit": unit})
    assert (changed.data.unit, changed.limit) == (unit, pytest.approx(1500 * factor))
    assert changed.floor == pytest.approx(-20 * factor)
    np.testing.assert_allclose(changed.issued[0].forecast, study.issued[0].forecast * factor)
    before, after = (each.with_rows(NEXT)[0].data for each in (study, changed))
    np.testing.assert_allclose(after.load, before.load * factor)
    np.testing.assert_allclose(
        after.rivals["load forecast"], before.rivals["load forecast"] * factor
    )


def test_a_new_reading_does_not_ask_again_what_the_study_has_settled():
    load = series("2021-01-04", 35)
    table = pd.DataFrame({"timestamp": load.index, "load": load, "temperature": air(load, 8, 16)})
    with pytest.raises(Question, match="°F"):
        of_files(table)
    study = of_files(table, country="DE").read_with({"country": None})
    assert study.data.factors["temperature"].unit == "°C"


def test_data_in_utc_that_came_without_files_move_to_the_local_clock():
    table = FIRST.assign(timestamp=FIRST.timestamp.dt.tz_localize("UTC")).drop(columns="holiday")
    study = Study(read(table, ReadOptions(timezone="UTC")).dataset)
    expected = read(table, ReadOptions(timezone="Europe/Berlin")).dataset
    np.testing.assert_array_equal(
        study.read_with({"timezone": "Europe/Berlin"}).data.load, expected.load
    )
    with pytest.raises(SettingError, match="step cannot change"):
        study.read_with({"step": 120})


def test_options_that_came_with_later_files_leave_the_earlier_ones_alone():
    ends = NEXT.assign(timestamp=NEXT.timestamp + pd.Timedelta(hours=1))
    study, _ = of_files(FIRST).with_rows(ends, ReadOptions(stamps="end"))
    assert study.options.stamps == "end"
    np.testing.assert_allclose(load_of(study.read_with({"country": "DE"})), TOWN.load[: 71 * 24])
    once, _ = of_files(FIRST).with_rows(ends, ReadOptions(stamps="end", unit="GW"), once=True)
    assert (once.options, once.data.unit) == (ReadOptions(), "")
    np.testing.assert_allclose(load_of(once.read_with({"country": "DE"})), TOWN.load[: 71 * 24])


def test_typed_weather_and_the_track_record_outlast_a_new_reading():
    study = of_files(FIRST)
    table = daily_table(study.data, Request())
    table.iloc[0] = [30, 18]
    study = issued(study.with_weather(from_daily(study.data, Request(), table)))
    study = reopened(study.with_rows(NEXT[["timestamp", "load"]])[0])
    changed = study.read_with({"country": "DE"})
    assert changed.data.calendar.holidays[date(2021, 5, 13)]
    assert changed.data.factors["temperature"].values[-24:].max() == 30
    pd.testing.assert_frame_equal(changed.scores, study.scores)
    (coarse,) = study.read_with({"step": 120}).scores.bias
    assert coarse == pytest.approx(study.scores.bias[0])


def test_load_that_was_known_stays_unscored_when_its_stamps_move():
    study = issued(of_files(FIRST, stamps="end"))
    assert study.read_with({"stamps": "start"}).scores.empty


def test_a_file_can_be_taken_out_again():
    first = of_files(FIRST)
    study = replace(first.with_rows(NEXT)[0], limit=5)
    assert study.without_file(1, 0).data.digest == first.data.digest
    with pytest.raises(SettingError, match="first file"):
        study.without_file(0, 0)
