from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.data.dataset import Factor
from forecasting.data.merge import with_archives
from forecasting.data.reading.vocabulary import meaning
from forecasting.data.samples import load_sample
from forecasting.data.station_weights import learnt_weights
from forecasting.data.stations import station_groups, weighted, weights_table
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import outlook
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.what_if import what_if
from tests.forecast_weather import with_forecasts
from tests.made_up import town
from tests.mornings import morning

PLACES = ("Avon", "Bude", "Cley", "Deal")
COLUMNS = [f"temperature ({place})" for place in PLACES]


def region(weights, days=150):
    """Stations that share most of their weather, and a load that feels a mix of them."""
    base = town(days, weather=False)
    shared = town(days, seed=1).factors["temperature"].values
    own = [town(days, seed=seed).factors["temperature"].values for seed in range(2, 6)]
    values = [0.7 * shared + 0.3 * each + n for n, each in enumerate(own)]
    heat = np.maximum(np.dot(weights, values) - 19, 0)
    load = base.load - 18 * np.maximum(town(days).factors["temperature"].values - 18, 0)
    factors = {
        c: Factor(v, True, "temperature", "°C") for c, v in zip(COLUMNS, values, strict=True)
    }
    return replace(base.with_factors(factors), load=load + 25 * heat)


@pytest.mark.parametrize("planted", [(0.7, 0.3, 0, 0), (0, 0, 0, 1), (0.25, 0.25, 0.25, 0.25)])
def test_planted_weights_are_found(planted):
    data = weighted(region(planted), 150 * 24)
    assert list(data.factors) == ["price", "temperature"]
    found = weights_table(data).temperature[list(PLACES)]
    np.testing.assert_allclose(found / 100, planted, atol=0.1)


def test_a_blackout_in_one_stations_cold_spell_does_not_move_the_weights():
    data, spell = region((0.7, 0.3, 0, 0)), np.zeros(150 * 24)
    spell[60 * 24 : 65 * 24] = np.hanning(5 * 24)
    found = weights_beside(data, data.load * (1 - 0.5 * spell), -8 * spell)
    np.testing.assert_allclose(found, (0.7, 0.3, 0, 0), atol=0.15)


def test_a_station_that_only_drifts_with_the_load_does_not_get_most_of_the_weight():
    data, season = region((0.7, 0.3, 0, 0)), np.sin(np.arange(150 * 24) / 24 / 9)
    assert weights_beside(data, data.load + 60 * season, 2 * season)[3] < 0.4


def weights_beside(data, load, warming):
    """The weights for another load, with the last station so much warmer."""
    last = data.factors[COLUMNS[3]]
    data = data.with_factors({COLUMNS[3]: replace(last, values=last.values + warming)})
    weights = weights_table(weighted(replace(data, load=load), 150 * 24)).temperature
    return weights[list(PLACES)].to_numpy() / 100


def test_a_missing_station_is_made_up_for_and_forecasts_are_mixed_alike():
    data = region((0.5, 0, 0, 0.5))
    lost = data.factors[COLUMNS[3]].values.copy()
    lost[-48:] = np.nan
    whole = weighted(data, 140 * 24).factors["temperature"].values
    gappy = data.with_factors({COLUMNS[3]: replace(data.factors[COLUMNS[3]], values=lost)})
    filled = weighted(gappy, 140 * 24).factors["temperature"].values
    first = data.factors[COLUMNS[0]].values
    assert np.mean(filled[-48:] - first[-48:]) == pytest.approx(1.5, abs=0.5)

    def archive(column):
        alone = data.with_factors({"temperature": data.factors[column]})
        return with_forecasts(alone, 140, bias=1, error=0).archives["temperature"]

    mixed = weighted(with_archives(data, {c: archive(c) for c in COLUMNS}), 140 * 24)
    np.testing.assert_allclose(
        mixed.archives["temperature"][0].values[:24], whole[140 * 24 :][:24] + 1
    )


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (["temp_f (Austin)", "temp_f (San Antonio)"], {"temp_f": ["Austin", "San Antonio"]}),
        (["Leeds_temp", "York_temp"], {"temp": ["Leeds", "York"]}),
        (["temperature 1", "temperature 2"], {"temperature": ["1", "2"]}),
        (["dry bulb BOS", "dry bulb PVD"], {"dry bulb": ["Bos", "Pvd"]}),
        (["max temp A1", "max temp B2", "min temp A1"], {"max temp": ["A 1", "B 2"]}),
        (["max temperature", "min temperature"], {}),
        (["temperature (max)", "temperature (min)"], {}),
        (["最高温度", "最低温度", "平均温度"], {}),
        (["temperature", "temperature_copy"], {}),
        (["wind_speed_10m", "wind_speed_100m"], {}),
        (["temperature", "apparent temperature"], {}),
        (["ghi", "dni"], {}),
    ],
)
def test_only_columns_that_differ_in_a_place_are_stations(names, groups):
    base = town(3, weather=False)
    data = base.with_factors({n: Factor(base.load, True, meaning(n)) for n in names})
    assert {q: [s.name for s in own] for q, own in station_groups(data).items()} == groups


def test_the_samples_have_no_stations():
    assert not station_groups(load_sample("synthetic"))


def test_a_what_if_at_one_station_counts_by_its_weight():
    base = outlook(morning(region((0.7, 0.3, 0, 0)), 140), Variant("ridge", "ridge"))
    weight = base.data.factors["temperature"].stations[COLUMNS[0]]
    one = what_if(base, Scenario(shift={COLUMNS[0]: 2}))
    np.testing.assert_allclose(
        one.forecast, what_if(base, Scenario(temperature=2 * weight)).forecast
    )
    assert one.forecast.sum() > base.forecast.sum()


def test_a_series_of_a_wide_file_can_be_chosen_beside_a_long_file_of_stations():
    data = region((1, 0, 0, 0), days=30)
    loads = pd.DataFrame({"timestamp": data.timestamps, "North": data.load, "South": data.load / 2})
    weather = pd.concat(
        pd.DataFrame({"timestamp": data.timestamps, "city": place, "temperature": factor.values})
        for place, factor in zip(PLACES, map(data.factors.get, COLUMNS), strict=True)
    )
    south = forecasting.read([loads, weather], series="South")
    np.testing.assert_array_equal(south.load, data.load / 2)
    assert list(south.factors) == COLUMNS


@pytest.mark.parametrize("apart", [0, 1e-9, 1e-6])
@pytest.mark.parametrize("flat", [False, True])
def test_stations_that_cannot_be_told_apart_get_equal_weights(apart, flat):
    data = town(60)
    data = replace(data, load=np.full(60 * 24, 100.0)) if flat else data
    heat = data.factors["temperature"].values
    stations = heat + apart * np.random.default_rng(0).normal(size=(3, len(heat))) + [[0], [2], [5]]
    np.testing.assert_allclose(learnt_weights(data, stations), 1 / 3)
