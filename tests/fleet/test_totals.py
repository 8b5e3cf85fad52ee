from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.core.errors import SettingError
from forecasting.data.totals import likely_total, summed
from forecasting.fleet.reconciliation import REST
from forecasting.outlook.scenario import Scenario
from tests.fleet.feeders import NAMES, feeders, gaps

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ALL = {"series": "all", "backend": "serial"}


def read(table):
    return forecasting.read(table, series="all")


def test_a_total_is_recognised_in_spite_of_faulty_rows_and_only_then():
    table = feeders(total="Town")
    table.loc[100:147, "Town"] *= 0.5
    assert likely_total(read(table)) == "Town"
    assert likely_total(read(table.assign(Town=table.Town * 1.1))) is None
    assert likely_total(read(feeders())) is None


def test_a_made_total_bridges_a_small_gap_from_the_past_and_leaves_a_large_one():
    table = feeders(ahead=0)
    true = table[list(NAMES)].sum(axis=1).to_numpy()
    east = table.East.copy()
    table.loc[500, "East"] = table.loc[600, "North"] = np.nan
    total = summed(read(table).values(), "Total")
    assert total.load[500] == pytest.approx(true[500] - east[500] + east[476])
    assert np.isnan(total.load[600])
    assert np.delete(total.load, [500, 600]) == pytest.approx(np.delete(true, [500, 600]))
    assert list(total.factors) == ["temperature"]


def test_a_span_excluded_from_one_small_part_is_bridged_wherever_that_part_stands():
    parts = dict(read(feeders(ahead=0)))
    east = parts.pop("East")
    east = replace(east, excluded=((east.time(500), east.time(501)),))
    first, last = summed([east, *parts.values()], "Total"), summed([*parts.values(), east], "Total")
    assert np.isfinite(first.admitted[500])
    assert first.admitted == pytest.approx(last.admitted)


@pytest.mark.parametrize(
    ("table", "total", "words"),
    [
        (feeders(), "North", "not the sum"),
        (feeders(total="Town"), "Total", "count them twice"),
        (feeders().rename(columns={"North": "North (MW)", "South": "South (kW)"}), "All", "units"),
    ],
)
def test_a_total_that_would_be_wrong_is_refused(table, total, words):
    with pytest.raises(SettingError, match=words):
        forecasting.forecast(table, "last-week", total=total, **ALL)


@pytest.mark.parametrize("given", ["Town", None])
@pytest.mark.parametrize("when", [{}, {"horizon": "2d", "issue_time": "10:00"}, {"horizon": "6h"}])
def test_a_backtest_adds_up_in_every_row(given, when):
    table = feeders(total=given)
    result = forecasting.backtest(table, "ridge", days=4, total="Town", **ALL, **when)
    assert gaps(result.table, "Town", ["origin", "timestamp"]).max() < 1e-9
    total, gain = result.table[result.table.series == "Town"], result.gains["ridge"]
    assert gain.reconciled == pytest.approx((total.forecast - total.actual).abs().mean())
    assert (total.q10 < total.q90).all()


def test_the_gain_is_that_over_the_forecasts_made_without_a_total():
    table = feeders(total="Town")
    plain = forecasting.backtest(table, "ridge", days=7, **ALL).table
    wide = plain.pivot(index="timestamp", columns="series", values="forecast")
    actual = plain[plain.series == "Town"].set_index("timestamp").actual
    gain = forecasting.backtest(table, "ridge", days=7, total="Town", **ALL).gains["ridge"]
    assert gain.own == pytest.approx((wide.Town - actual).abs().mean())
    assert gain.summed == pytest.approx((wide[list(NAMES)].sum(axis=1) - actual).abs().mean())
    assert gain.gap > 0.1


@pytest.mark.parametrize("given", ["Town", None])
def test_no_reconciled_forecast_or_band_depends_on_later_load(given):
    table, cut = feeders(total=given), 47 * 24 + 10
    table.loc[cut - 3 : cut + 30, "East"] = np.nan
    other, loads = table.copy(), table.columns[1:-1]
    other.loc[cut:, loads] *= np.random.default_rng(0).uniform(0.5, 2, (len(table) - cut, 1))
    one, two = (
        forecasting.backtest(each, "ridge", days=4, issue_time="10:00", total="Town", **ALL).table
        for each in (table, other)
    )
    early, columns = one.origin <= table.timestamp[cut], ["forecast", "q10", "q90"]
    pd.testing.assert_frame_equal(one.loc[early, columns], two.loc[early, columns])
    assert early.sum() == 3 * 24 * 4
    assert not np.allclose(one.forecast[~early], two.forecast[~early])


def test_the_totals_band_keeps_the_correlation_of_its_parts():
    def width_over_sum_of_widths(shared_noise):
        rng, hours = np.random.default_rng(0), pd.date_range("2021-03-01", periods=1440, freq="h")
        noise = shared_noise * rng.normal(size=(1440, 1)) + (1 - shared_noise) * rng.normal(
            size=(1440, 9)
        )
        table = pd.DataFrame(100 + noise, hours.rename("timestamp"), list("abcdefghi"))
        made = forecasting.forecast(table.reset_index(), "last-week", total="Total", **ALL)
        widths = (made.q90 - made.q10).groupby(made.series).mean()
        return widths["Total"] / widths.drop("Total").sum()

    assert width_over_sum_of_widths(0) == pytest.approx(1 / 3, rel=0.15)
    assert width_over_sum_of_widths(1) == pytest.approx(1, rel=0.05)


def test_stale_and_failed_series_stay_in_the_total_under_a_scenario_too():
    table = feeders()
    table["Young"] = table.East.where(table.index >= 46 * 24)
    table.loc[48 * 24 :, "East"] = np.nan
    hot = Scenario().changed({"name": "Hot", "temperature": 5, "growth": 10, "block.size": 7})
    made = forecasting.forecast(table, "ridge", total="Total", scenarios=[hot], **ALL)
    assert gaps(made, "Total", ["scenario", "timestamp"]).max() < 1e-9
    assert set(made.series) == {*NAMES, "Total", REST}
    assert made.timestamp.nunique() == 24
    assert set(made.quality[made.series == "East"]) == {"old-load"}
    base, changed = (made[made.scenario == name] for name in ("Base", "Hot"))
    assert base.forecast[base.series == REST].to_numpy() == pytest.approx(
        table.Young[49 * 24 : 50 * 24], rel=0.1
    )
    north = changed[changed.series == "North"]
    assert north.added.to_numpy() == pytest.approx(0.1 * north.model + 7)
    assert north.model.sum() > base.model[base.series == "North"].sum() + 24 * 20


def test_series_at_different_steps_are_forecast_but_not_added_up():
    series = read(feeders())
    coarse = series["East"]
    series["East"] = replace(coarse, step=2 * coarse.step, load=coarse.load[::2], factors={})
    made = forecasting.forecast(series, "last-week", backend="serial")
    assert made.series.value_counts().to_dict() == {"North": 24, "South": 24, "East": 12}
    with pytest.raises(SettingError, match="different steps"):
        forecasting.forecast(series, "last-week", total="Total")
