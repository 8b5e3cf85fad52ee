from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.core.errors import SettingError
from forecasting.data.merge import Rows
from forecasting.data.reading import Question, ReadOptions, Upload, read, read_all
from forecasting.methods.registry import choose
from forecasting.study import parts, store
from forecasting.study.file import StudyFile, from_bytes, to_bytes
from forecasting.study.misfits import Misfit
from forecasting.study.opening import study_of_files
from forecasting.study.track_record import IssuedForecast
from tests.fleet.feeders import NAMES, feeders, long

ALL = ReadOptions(series="all")
WHOLE = feeders(32)
LAYOUTS = {"wide": lambda table: table, "long": long}


def upload(table, name="feeders.csv"):
    return Upload(name, table.to_csv(index=False).encode())


def until(day):
    """The load before a day, and the weather through it."""
    table = WHOLE[: (day + 1) * 24].copy()
    table.loc[day * 24 :, list(NAMES)] = np.nan
    return table


def fleet(table=None):
    return study_of_files([upload(until(30) if table is None else table)], ALL).study


def assert_same(one, other):
    assert list(one) == list(other)
    for name, data in one.items():
        assert data.first_day == other[name].first_day
        np.testing.assert_array_equal(data.load, other[name].load)
        assert list(data.factors) == list(other[name].factors)
        for column, factor in data.factors.items():
            np.testing.assert_array_equal(factor.values, other[name].factors[column].values)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_each_series_is_read_as_it_would_be_alone_and_equal_weather_is_held_once(layout):
    table = until(30)
    table.loc[:100, "East"] = np.nan
    file = upload(layout(table))
    series = read_all(file).series
    for name, data in series.items():
        assert data.digest == read(file, ReadOptions(series=name)).dataset.digest
    assert series["North"].factors["temperature"] is series["South"].factors["temperature"]


@pytest.mark.parametrize("first", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("later", LAYOUTS.values(), ids=LAYOUTS)
def test_a_mornings_rows_reach_every_series_and_are_read_again_alike(first, later):
    study = fleet(first(until(30))).with_total("Total").on("South")
    study, added = study.with_rows(upload(later(until(31)[30 * 24 :])))
    assert added.changes[0] == "Added 72 load values of 3 series."
    assert study.data.name == "South"
    expected = fleet(until(31)).with_total("Total").datasets()
    assert_same(study.datasets(), expected)
    again = from_bytes(to_bytes(study), "my.study").read_with({"country": "DE"})
    assert_same(again.datasets(), expected)
    assert {data.calendar.country for data in again.datasets().values()} == {"DE"}


def test_weather_alone_goes_to_all_and_load_to_the_series_that_it_names():
    rows = until(31)[30 * 24 :]
    study, _ = fleet().with_rows(upload(rows[["timestamp", "temperature"]]))
    study, _ = study.with_rows(upload(rows[["timestamp", "South"]].assign(West=rows.East)))
    nameless = upload(rows[["timestamp", "East"]].rename(columns={"East": "load"}))
    with pytest.raises(Question, match="Whose load"):
        study.with_rows(nameless)
    study, _ = study.with_rows(nameless, ReadOptions(series="East"))
    for each in (study, study.read_with({"unit": "kW"})):
        ends = {name: data.time(data.end).day for name, data in each.datasets().items()}
        assert ends == {"North": 31, "South": 1, "East": 1, "West": 1}
        assert {each.series[name].data.days for name in NAMES} == {32}
        assert each.is_fleet


def test_one_meter_that_does_not_fit_holds_up_no_other_but_a_wrong_file_is_refused():
    rows = until(31)[30 * 24 :]
    odd = upload(rows.assign(East=rows.East * 1000))
    study, added = fleet().with_rows(odd)
    assert "Left out the rows of 'East'" in added.notes[-1]
    for each in (study, from_bytes(to_bytes(study), "my.study").read_with({"unit": "kW"})):
        assert [data.end // 24 for data in each.datasets().values()] == [31, 31, 30]
    assert study.with_rows(odd, accept=["scale"])[0].series["East"].data.end == 31 * 24
    with pytest.raises(Misfit, match="North: "):
        fleet().with_rows(upload(rows.assign(**{name: rows[name] * 1000 for name in NAMES})))


def test_each_series_keeps_its_own_through_the_file_and_undo(tmp_path):
    file = StudyFile(tmp_path / "feeders.study")
    file.create(fleet().with_limits({"north": 1500}).with_total("Total"))

    def issue(study):
        study = study.on("East").with_limit(150).with_floor(0)
        return study.with_outlook(study.outlook(choose("last-week")[0]))

    file.update(issue, "Issue")
    study = forecasting.Study.open(file.path)
    assert study.data.name == "North"
    held = {name: (s.limit, s.floor, len(s.issued)) for name, s in study.series.items()}
    assert held == {
        "North": (1500, None, 0),
        "South": (None, None, 0),
        "East": (150, 0, 1),
        "Total": (None, None, 0),
    }
    assert_same(file.read().datasets(), study.datasets())
    file.undo()
    assert file.read().on("East").limit is None
    assert list(study.with_total(None).series) == list(NAMES)
    with pytest.raises(SettingError, match="There is no series 'West'"):
        study.on("West")


def test_shared_weather_is_stored_once():
    columns = {f"temperature ({n})": WHOLE.temperature + n for n in range(8)}
    loads = {f"b{n}": WHOLE.North + n for n in range(30)}
    study = fleet(pd.DataFrame({"timestamp": WHOLE.timestamp, **loads, **columns}))
    column_bytes = 8 * len(WHOLE)
    assert len(to_bytes(study)) < 30 * 3 * column_bytes


def test_a_study_of_one_series_can_take_them_all_and_keeps_its_limit():
    one = study_of_files([upload(long(until(30)))], ReadOptions(series="South")).study
    study = one.with_limit(9).read_with({"series": "all"})
    assert {n: s.limit for n, s in study.series.items()} == {
        "North": None,
        "South": 9,
        "East": None,
    }


def test_typed_weather_goes_to_the_series_that_have_that_weather():
    table = long(until(30))
    table.loc[table.feeder == "East", "temperature"] += 3
    study = fleet(table)
    hot = replace(study.data.factors["temperature"], values=np.full(24, 30.0))
    day = study.data.time(study.data.end).date()
    study = study.with_weather(
        Rows(day, study.data.step, np.full(24, np.nan), {"temperature": hot})
    )
    for each in (study, from_bytes(to_bytes(study), "my.study").read_with({"unit": "kW"})):
        typed = [d.factors["temperature"].values[-1] == 30 for d in each.datasets().values()]
        assert typed == [True, True, False]


def test_a_long_track_record_is_kept_whole_and_in_order(tmp_path):
    study, file = fleet(), StudyFile(tmp_path / "feeders.study")
    first = IssuedForecast.of(study.outlook(choose("last-week")[0]))
    issued = [replace(first.scaled(n), reason=f"{n}") for n in range(2 * parts.BUNDLE + 3)]
    file.create(study)
    for forecast in issued:
        file.update(
            lambda study, new=forecast: replace(study, issued=(*study.issued, new)), "Issue"
        )
    kept = forecasting.Study.open(file.path).issued
    assert [each.reason for each in kept] == [each.reason for each in issued]
    for one, other in zip(kept, issued, strict=True):
        assert one.repeats(other)
        assert (one.origin, one.issued_at) == (other.origin, other.issued_at)
    for _ in range(4):
        file.undo()
    assert len(forecasting.Study.open(file.path).issued) == 2 * parts.BUNDLE - 1


@pytest.mark.parametrize(("room", "undoable"), [(0, 1), (2.5, 2), (9, 4)])
def test_only_as_many_changes_can_be_undone_as_there_is_room_for(
    tmp_path, monkeypatch, room, undoable
):
    study, file = fleet(), StudyFile(tmp_path / "feeders.study")
    monkeypatch.setattr(store, "KEPT_BYTES", room * 3 * study.data.load.nbytes)
    file.create(study)
    for _ in range(4):
        file.update(lambda study: study.with_each(lambda d: replace(d, load=2 * d.load)), "Double")
    assert len(file.history()) == undoable + 1
    for _ in range(undoable):
        file.undo()
    np.testing.assert_array_equal(file.read().data.load, 2 ** (4 - undoable) * study.data.load)
