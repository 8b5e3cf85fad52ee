"""Every analysis figure, on awkward data and at the ends of its sliders: a chart or a reason."""

import re
from contextlib import nullcontext, suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecasting.analysis import day_types, drivers, modes
from forecasting.analysis.density_peaks import DensityPeaksSettings
from forecasting.analysis.factors import FactorTable, daily_factors
from forecasting.analysis.pca import PcaSettings, pca
from forecasting.analysis.rfe import Ranking, RfeSettings
from forecasting.analysis.subset import SubsetSettings
from forecasting.analysis.vmd import VmdSettings
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Factor
from forecasting.data.samples import load_sample
from forecasting.reports.analysis import clusters, ranking, vmd
from forecasting.reports.analysis import pca as components
from forecasting.reports.export.tables import figure_table
from tests.made_up import town

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::RuntimeWarning")]

TOWN = town(days=40)
MARKUP = "<a href='x'>%{y}</a>"
DATASETS = {
    "plain": TOWN,
    "daily": town(days=40, minutes=1440),
    "ten minutes, round zero": town(days=40, minutes=10, offset=-1000),
    "no factors": replace(TOWN, factors={}),
    "the same every day": replace(TOWN, load=np.tile(TOWN.load[:24], 40)),
    "holes": replace(TOWN, load=np.where(np.arange(960) // 24 % 9 < 3, np.nan, TOWN.load)),
    "odd factors": replace(TOWN, unit=MARKUP).with_factors(
        {
            MARKUP: Factor(TOWN.load + 1, known_ahead=True),
            "load": Factor(TOWN.load**2),
            "flat": Factor(np.ones(960)),
            "empty": Factor(np.full(960, np.nan)),
            "sky": Factor(np.arange(960) // 24 % 2.0, True, categories=("dull", "fair")),
        }
    ),
}
CASES = st.tuples(
    st.sampled_from(list(DATASETS)),
    st.sampled_from([range(40), range(26, 40), range(7), range(1), range(10, 15)]),
)


def refusing_only_short_windows(days):
    return suppress(HistoryError) if len(days) < 14 else nullcontext()


def extremes(default):
    """Each setting at its default, at a bound, or at any of its choices."""
    options = {
        c.path: c.choices or ((True, False) if c.low is None else (c.value, c.low, c.high))
        for c in default.controls()
        if not c.path.startswith("optimizer")
    }
    drawn = {path: st.sampled_from(values) for path, values in options.items()}
    return st.fixed_dictionaries(drawn).map(default.changed)


def check(*shown):
    for figure, sentence in shown:
        table = figure_table(figure)
        assert len(table) and not {"Name", "Value"} & set(table), "a column has no name of its own"
        assert not re.search(r"\b(nan|inf|n/a)\b", sentence), sentence
        assert "<a href" not in repr(figure.to_plotly_json())


def draw_vmd(data, days, chosen):
    signal = modes.window_load(data, days)
    found = modes.decompose(signal, chosen)
    assert len(vmd.modes_table(data, found, chosen.membership)) == chosen.modes
    check(
        vmd.modes_chart(data, days, found, chosen.membership),
        vmd.groups_chart(data, days, found, chosen.membership),
        vmd.spectrum_chart(data, signal, found),
        vmd.edge_chart(data, days, modes.edge(signal, chosen, chosen.modes - 1, data.slots)),
        vmd.race_chart(data, days, modes.race_vmdpy(signal[-48:], chosen)),
    )
    swept = modes.sweep(signal, data.slots, chosen.alpha, chosen.tau)
    assert vmd.sweep_chart(swept, chosen.modes)[1].startswith(f"K = {swept.suggested[0]} ")


def draw_clusters(data, days, what, chosen):
    members = day_types.gather(data, days, what)
    groups = day_types.find_groups(members, chosen)
    assert clusters.clusters_table(members, groups).iloc[:, 2].sum() == len(members.points)
    check(
        clusters.decision_chart(data, members, groups),
        clusters.shapes_chart(data, members, groups),
        clusters.calendar_chart(data, members, groups),
        clusters.gamma_chart(groups),
        clusters.cutoff_chart(
            data, members, groups, day_types.scan_cutoffs(members, chosen.kernel)
        ),
        clusters.traits_chart(groups),
    )


def draw_pca(data, days, chosen, factors=None):
    table = daily_factors(data, days, (1, 7))
    table = table.keep(table.names[:factors])
    found = pca(table.values, chosen)
    check(
        components.shares_chart(found, chosen.share),
        components.biplot(data, table, found),
        components.loadings_chart(table, found),
        components.contributions_chart(table, found),
        components.effects_chart(table, found),
    )


def draw_ranking(data, days, offered, ranker, chooser):
    table = drivers.candidates(data, days, offered)
    found = drivers.find_drivers(table, drivers.rank(table, ranker.estimator), ranker, chooser)
    assert sorted(ranking.ranking_table(data, found)[0]["Factor"]) == sorted(table.names)
    check(ranking.errors_chart(data, found), ranking.correlations_chart(found))


@pytest.mark.parametrize("name", DATASETS)
def test_defaults_draw_on_every_kind_of_data(name):
    data, days = DATASETS[name], range(40)
    draw_vmd(data, days, VmdSettings())
    draw_clusters(data, days, day_types.MemberSettings(), DensityPeaksSettings(smallest=5))
    draw_pca(data, days, PcaSettings())
    draw_ranking(data, days, drivers.CandidateSettings(), RfeSettings(), SubsetSettings())


@settings(max_examples=20)
@given(CASES, extremes(VmdSettings()))
def test_any_vmd_setting(case, chosen):
    with refusing_only_short_windows(case[1]):
        draw_vmd(DATASETS[case[0]], case[1], chosen)


@given(CASES, extremes(day_types.MemberSettings()), extremes(DensityPeaksSettings()))
def test_any_cluster_setting(case, what, chosen):
    with refusing_only_short_windows(case[1]):
        draw_clusters(DATASETS[case[0]], case[1], what, chosen)


@given(CASES, extremes(PcaSettings()), st.sampled_from([1, 2, None]))
def test_any_pca_setting(case, chosen, factors):
    with refusing_only_short_windows(case[1]):
        draw_pca(DATASETS[case[0]], case[1], chosen, factors)


@settings(max_examples=20)
@given(
    CASES,
    extremes(drivers.CandidateSettings()),
    extremes(RfeSettings()),
    extremes(SubsetSettings()),
)
def test_any_ranking_setting(case, offered, ranker, chooser):
    with refusing_only_short_windows(case[1]):
        draw_ranking(DATASETS[case[0]], case[1], offered, ranker, chooser)


def test_attention_is_sorted_and_names_stay_text():
    figure, sentence = ranking.attention_chart({"load": 0.3, MARKUP: 0.7})
    check((figure, sentence))
    assert list(figure.data[0].x) == pytest.approx([70, 30])


def test_every_cluster_is_described_and_every_day_has_its_own_date():
    members = day_types.gather(TOWN, range(2, 40), day_types.MemberSettings())
    groups = day_types.find_groups(members, DensityPeaksSettings(count=7))
    assert "7 has" in clusters.calendar_chart(TOWN, members, groups)[1]
    assert "7 at" in clusters.shapes_chart(TOWN, members, groups)[1]
    assert "7 in" in clusters.traits_chart(groups)[1]
    table = clusters.members_table(members, groups)
    assert np.array_equal(table["Date"], TOWN.dates[2:])
    assert np.array_equal(table["Cluster"], groups.clustering.labels + 1)


def test_a_factor_dropped_for_overlap_is_explained():
    """Cooling drives the load, and is exactly temperature plus heating: RFE needs only those."""
    rng = np.random.default_rng(0)
    temperature, noise = rng.normal(size=(2, 2000))
    heating, cooling = np.maximum(0.3 - temperature, 0), np.maximum(temperature - 0.3, 0)
    values = np.column_stack([heating, temperature, cooling, noise])
    names, load = ("heating", "temperature", "cooling", "noise"), cooling + 0.4 * heating
    table = FactorTable(names, values, load, np.arange(2000), {})
    order = Ranking(np.arange(4), np.ones(4), 2)
    found = drivers.find_drivers(table, order, RfeSettings(count=2), SubsetSettings())
    frame, sentence = ranking.ranking_table(TOWN, found)
    assert frame["Overlap (%)"].tolist()[2:] == [100, 0]
    assert "dropped for overlap with the kept factors: “cooling” (r = " in sentence
    assert "“heating” ranks first though it says little alone" in sentence
    assert "“noise”" not in sentence


def test_a_stacked_mode_is_read_off_its_own_ticks_and_exported_as_it_is():
    data, days, chosen = town(40), range(7, 21), VmdSettings(modes=3)
    found = modes.decompose(modes.window_load(data, days), chosen)
    figure, _ = vmd.modes_chart(data, days, found, chosen.membership)
    trace, axis = figure.data[2], figure.layout.yaxis
    ticks = {
        place: float(text.replace("−", "-").replace(",", ""))
        for place, text in zip(axis.tickvals, axis.ticktext, strict=True)
        if -3 < place < -2
    }
    read_off = np.polyval(np.polyfit(list(ticks), list(ticks.values()), 1), trace.y)
    table = figure_table(figure)
    for values in (read_off, trace.customdata, table["Load (MW)"][table.series == trace.name]):
        np.testing.assert_allclose(values, found.modes[1], atol=1e-6)


@pytest.mark.parametrize(("sample", "is_planted"), [("synthetic", True), ("fleet", False)])
def test_only_the_sample_with_planted_structure_is_checked_against_it(sample, is_planted):
    data, days, chosen = load_sample(sample), range(7, 63), VmdSettings()
    waves = modes.decompose(modes.window_load(data, days), chosen)
    members = day_types.gather(data, days, day_types.MemberSettings())
    groups = day_types.find_groups(members, DensityPeaksSettings())
    table = drivers.candidates(data, days, drivers.CandidateSettings())
    found = drivers.find_drivers(
        table, drivers.rank(table, "ridge"), RfeSettings(), SubsetSettings()
    )
    shown = (
        vmd.modes_chart(data, days, waves, chosen.membership),
        clusters.calendar_chart(data, members, groups),
        ranking.ranking_table(data, found),
    )
    assert ["planted" in sentence for _, sentence in shown] == [is_planted] * 3
