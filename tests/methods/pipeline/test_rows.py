from dataclasses import replace

import numpy as np
import pytest

from forecasting.data.calendar import Calendar
from forecasting.data.dataset import Factor
from forecasting.data.view import view_at
from forecasting.methods.pipeline.decompose import Vmd
from forecasting.methods.pipeline.rows import (
    MOST_FACTORS,
    MOST_ROWS,
    Baseline,
    OriginRows,
    training_origins,
)
from forecasting.methods.pipeline.usual import SimilarDays, Spans
from tests.made_up import town


def training_rows(data, horizon=24, stride=None, short=0):
    view = view_at(data, len(data.load) - short, horizon, stride)
    origins = training_origins(view, 365)
    return OriginRows(view, origins, Baseline.fit(view, origins), [*view.factors])


def test_receding_spans_tile_the_day_and_end_on_the_last_step():
    spans = Spans.receding(48, 8)
    assert spans.starts.tolist() == [-48, -28, -16, -9, -5, -3, -2, -1]
    assert spans.stops.tolist() == [*spans.starts[1:], 0]


def test_a_holiday_is_usually_like_a_day_off_and_a_workday_is_not():
    data = town(40)
    view = view_at(data, len(data.load), 24)
    days_off = view.day_off[:40].repeat(24).astype(float)
    holiday, workday = 32, 30
    assert view.holiday[holiday]
    similar = SimilarDays(view, 24 * np.array([holiday, workday]))
    usual = similar.usual(days_off, Spans.even(0, 24, 1))[:, 0]
    assert usual[0] > 0.8
    assert usual[1] < 0.01


def test_the_baseline_carries_a_lasting_departure_and_drops_a_passing_one():
    noise = np.random.default_rng(0).normal(size=300 * 24)
    data = replace(town(300), calendar=Calendar())
    lasting, passing = (
        training_rows(replace(data, load=1000 + load)).baseline.carry[0, :2].mean()
        for load in (noise.cumsum(), noise)
    )
    assert lasting == pytest.approx(1, abs=0.15)
    assert passing == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize(
    ("minutes", "horizon", "stride", "short"),
    [(60, 24, None, 0), (60, 38, None, 14), (30, 5, 4, 8), (15, 1, 1, 3), (1440, 7, None, 0)],
)
def test_a_training_row_holds_just_what_its_origin_could_have_seen(minutes, horizon, stride, short):
    data = town(30, minutes)
    rows = training_rows(data, horizon, stride, short)
    for row in (0, len(rows.origins) // 2, -1):
        origin = rows.origins[row]
        then = replace(rows, view=view_at(data, origin, horizon, stride), origins=origin[None])
        np.testing.assert_allclose(then.inputs.table[0], rows.inputs.table[row], atol=1e-9)
        np.testing.assert_allclose(then.anchor[0], rows.anchor[row])
        np.testing.assert_allclose(Vmd().past(then)[:, 0], Vmd().past(rows)[:, row], atol=1e-6)
        outcome = rows.anchor[row] + rows.level[row] * rows.changes[row]
        np.testing.assert_allclose(outcome, rows.view.load[origin : origin + horizon])


@pytest.mark.slow
@pytest.mark.parametrize("groups", [1, 3])
def test_the_groups_targets_add_up_to_the_change(groups):
    rows = training_rows(town(30, 15), horizon=96)
    targets = Vmd(groups=groups).targets(rows)
    assert len(targets) == groups
    np.testing.assert_allclose(sum(targets), rows.changes, atol=1e-12)
    assert all(target.std() > 0.05 * rows.changes.std() for target in targets)


def test_days_that_were_filled_in_are_not_learnt_from():
    data = town(30)
    load = data.load.copy()
    load[20 * 24 : 22 * 24] = np.nan
    days = training_rows(replace(data, load=load)).origins // 24
    assert days.tolist() == [*range(7, 20), *range(22, 30)]


def test_many_origins_are_thinned_but_still_span_the_window():
    data = town(120, 15)
    origins = training_origins(view_at(data, len(data.load), 1, 1), 100)
    assert len(np.unique(origins)) == MOST_ROWS
    assert (origins[0], origins[-1]) == (20 * 96, 120 * 96 - 1)


def test_of_many_columns_the_telling_ones_are_kept():
    data, random = town(120), np.random.default_rng(0)
    columns = {f"noise {n}": Factor(random.normal(size=120 * 24), n % 2 == 0) for n in range(60)}
    columns["bids"] = Factor(data.load + random.normal(0, 9, 120 * 24), known_ahead=True)
    kept = training_rows(data.with_factors(columns)).telling_factors()
    assert len(kept) == MOST_FACTORS + 1
    assert {"temperature", "bids"} < set(kept)


def test_a_column_that_repeats_daily_has_no_changes_at_all():
    clock = Factor(np.tile(np.linspace(0, 1e9, 24) / 7, 20), known_ahead=True)
    assert not training_rows(town(20).with_factors({"clock": clock})).inputs.series[:, -1].any()


def test_the_time_of_year_is_an_input_only_after_a_whole_year():
    short, long = (training_rows(town(days, 1440), 1).inputs.plain[:, -4:] for days in (300, 400))
    assert not np.ptp(short, axis=0).any()
    np.testing.assert_allclose(np.ptp(long, axis=0), 2, atol=0.01)


def test_a_column_cannot_take_the_place_of_a_derived_input():
    data = town(20)
    names = training_rows(data.with_factors({"load": data.factors["price"]})).inputs.names
    assert (names[0], names[-1]) == ("load", "load (column)")
