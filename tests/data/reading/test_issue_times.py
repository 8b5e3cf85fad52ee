"""Forecasts that say when they were issued are all kept, each with its moment."""

import numpy as np
import pandas as pd
import pytest

from forecasting.data.archive import as_of
from forecasting.data.merge import merge
from forecasting.data.reading import Question, read_each, read_rows
from forecasting.study.study import Study
from tests.data.reading.look_alikes import air, lines, plain, reading, series, text

LOAD = series("2021-06-07", 10)
TRUE = air(series("2021-06-07", 14))
MOMENTS = pd.date_range("2021-06-10 09:30", periods=7, freq="D")


def issues(truth=TRUE, name="temperature", every=1):
    """Each covers the next three days, and is too high by its own number."""
    parts = (
        (truth[at.ceil("D") :][:72:every] + number).to_frame(name).assign(issued=at)
        for number, at in enumerate(MOMENTS)
    )
    return pd.concat(parts).rename_axis("time").reset_index()


def known_at(data, name, number, steps=24):
    at = MOMENTS[number]
    return as_of(data.archives[name], at, at.ceil("D"), steps, data.step)


def expected(number, truth=TRUE, steps=24):
    return truth[MOMENTS[number].ceil("D") :][:steps] + number


def assert_archived(data, name="temperature", truth=TRUE):
    assert [issue.at for issue in data.archives[name]] == list(MOMENTS)
    for number in (0, 3, 6):
        np.testing.assert_allclose(known_at(data, name, number), expected(number, truth), atol=1e-5)


@pytest.mark.parametrize("name", ["issued", "Model run", "as_of", "forecast made at", "t0"])
@pytest.mark.parametrize("order", [1, -1])
def test_issue_times_by_name_or_by_values(name, order):
    table = issues().rename(columns={"issued": name}).iloc[::order, ::order]
    data = reading(plain(LOAD), text(table.to_csv(index=False))).dataset
    assert_archived(data)
    assert data.factors["temperature"].known_ahead


def test_forecasts_join_their_observations_by_station_and_in_their_scale():
    cities = {"Austin": 0, "Waco": 3}
    observed = pd.concat(
        (TRUE[:240:3] + k).to_frame("temperature (°C)").assign(city=c) for c, k in cities.items()
    )
    ahead = pd.concat(
        issues(TRUE + k, "temperature (°F)").assign(city=c) for c, k in cities.items()
    )
    ahead["temperature (°F)"] = ahead["temperature (°F)"] * 1.8 + 32
    data = reading(plain(LOAD), observed, ahead.reset_index(drop=True)).dataset
    assert list(data.factors) == [f"temperature (°C) ({city})" for city in cities]
    assert_archived(data, "temperature (°C) (Waco)", TRUE + 3)
    factor = data.factors["temperature (°C) (Austin)"]
    np.testing.assert_allclose(factor.values[:240:3], TRUE[:240:3])
    assert factor.pace == 3


def test_a_coarse_forecast_is_interpolated_within_its_own_issue():
    ramp = pd.Series(np.arange(len(TRUE)) / 20, TRUE.index)
    assert_archived(reading(plain(LOAD), issues(ramp, every=6)).dataset, truth=ramp)


def test_issue_times_move_to_the_local_clock_with_their_stamps():
    table = issues()
    for name in ("time", "issued"):
        table[name] -= pd.Timedelta(hours=9)
    assert_archived(
        reading(plain(LOAD), table, timezone="Asia/Tokyo", weather_timezone="UTC").dataset
    )
    in_utc = reading(plain(LOAD.shift(-9, freq="h")), table, timezone="UTC").dataset
    assert_archived(Study(in_utc).read_with({"timezone": "Asia/Tokyo"}).data)
    mixed = issues().assign(issued=table["issued"].dt.tz_localize("UTC"))
    assert_archived(reading(plain(LOAD), mixed, timezone="Asia/Tokyo").dataset)


FUTURE = series("2021-06-07", 14)


@pytest.mark.parametrize("name", ["load", "forecast", "MW", "North"])
def test_a_load_with_issue_times_is_a_published_forecast_with_its_quantiles(name):
    table = issues(FUTURE, name)
    table = table.assign(p10=table[name] - 400, **{"90%": table[name] + 400}, lead=table.index % 72)
    data = reading(plain(LOAD, column="North" if name == "North" else "load"), table).dataset
    rival = name if name == "forecast" else f"{name} forecast"
    assert (set(data.rivals), list(data.factors)) == ({rival, "p10", "90%"}, [])
    np.testing.assert_array_equal(data.load[: data.end], LOAD)
    assert_archived(data, rival, FUTURE)


def test_an_observed_load_beside_the_forecasts_stays_the_load():
    table = issues()
    table["load"] = FUTURE[table["time"]].to_numpy()
    data = reading(table).dataset
    np.testing.assert_array_equal(data.load, FUTURE["2021-06-11":"2021-06-19"])
    assert_archived(data)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time,published,load", "{t},{e},{v}"),
        ("time,created,load", "{t},2019-01-01 08:00,{v}"),
        ("USAGE_DATE,LOADED,START,KWH", "{t:%F},{e:%F} 07:13:22,{t:%R},{v}"),
    ],
)
def test_a_time_of_entry_is_no_issue_time(header, row):
    data = reading(lines(header, row, LOAD)).dataset
    assert not data.archives
    np.testing.assert_array_equal(data.load, LOAD)


def test_several_values_for_one_time_are_never_settled_in_silence():
    table = issues()
    table["n"] = table.pop("issued").dt.as_unit("s").astype(int)
    for file in (table, table.drop(columns="n")):
        with pytest.raises(Question) as asked:
            reading(plain(LOAD), file, ignore="n" * ("n" in file))
        assert (asked.value.option, asked.value.answers[-1]) == ("issued", "none")
    assert_archived(reading(plain(LOAD), table, issued="n", timezone="UTC").dataset)
    assert not reading(plain(LOAD), table.drop(columns="n"), issued="none").dataset.archives


def test_new_rows_and_every_series_of_a_fleet_get_the_archive():
    table = issues()
    data = reading(plain(LOAD), table[:216]).dataset
    assert_archived(merge(data, read_rows(table[216:], data)[0]))
    fleet = dict(read_each([pd.DataFrame({"North": LOAD, "South": LOAD * 2}), table]))
    assert list(fleet) == ["North", "South"]
    assert_archived(fleet["South"])
