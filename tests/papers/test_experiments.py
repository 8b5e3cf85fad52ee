"""The experiments of Papers A, B, C and E, as quick runs on made-up data."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Factor
from forecasting.papers import paper_a, paper_b, paper_c
from forecasting.papers.catalog import PAPERS
from forecasting.papers.experiment import Trial, run_paper
from forecasting.papers.scoring import FLAT_LINE
from forecasting.reports.forecast import papers as figures
from tests.made_up import town

DAYS = {"A": 39, "B": 70, "C": 14, "E": 16}


def quick(letter, data, **options):
    return run_paper(PAPERS[letter], data, seeds=1, quick=True, **options)


def shaken(data, start):
    """Other loads and prices from a position on."""
    later = 1 + 0.04 * (np.arange(len(data.load)) >= start)
    price = replace(data.factors["price"], values=data.factors["price"].values * later)
    return replace(data.with_factors({"price": price}), load=data.load * later)


def first_charts(report):
    return {reading: outcome.charts[0].series for reading, outcome in report.outcomes.items()}


def errors(outcome, column=1):
    return {row[0]: float(row[column].replace(",", "")) for row in outcome.tables[0].rows}


@pytest.mark.slow
@pytest.mark.parametrize("letter", DAYS)
def test_every_reading_measures_every_claim_and_can_be_drawn(letter):
    data = town(DAYS[letter], weather=False)
    load = np.where(np.arange(len(data.load)) % 101 == 50, np.nan, data.load)
    report = quick(letter, replace(data, load=load, factors={}))
    assert tuple(report.outcomes) == PAPERS[letter].readings
    assert "not the paper's own" in report.provenance
    assert ("temperature" in report.material.lacking) == (letter != "C")
    for outcome in report.outcomes.values():
        assert tuple(each.claim for each in outcome.judgements) == PAPERS[letter].claims
        assert all(each.values for each in outcome.judgements[:2])
        assert {"Yesterday", "Last week", FLAT_LINE} <= errors(outcome).keys()
        assert not any("n/a" in row for row in outcome.tables[0].rows)
        for exhibits in (outcome.charts, outcome.tables):  # downloads are named by their titles
            assert len({each.title for each in exhibits}) == len(exhibits)
        for chart in outcome.charts:
            assert len(figures.chart_figure(chart).data) == len(chart.frame.columns) - 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("letter", "cut", "unchanged"),
    [("A", -12, 13), ("B", -5 * 24, 27), ("C", -12, 13), ("E", -12, 37)],
)
def test_no_forecast_sees_its_future_unless_its_reading_is_labelled_leaky(letter, cut, unchanged):
    data = PAPERS[letter].prepare(town(DAYS[letter])).data
    changed = shaken(data, len(data.load) + cut)
    before, after = (first_charts(quick(letter, each)) for each in (data, changed))
    for reading, series in before.items():
        assert not np.allclose(series["Actual"], after[reading]["Actual"], equal_nan=True)
        same = [
            np.array_equal(series[model][:unchanged], after[reading][model][:unchanged])
            for model in series.keys() - {"Actual"}
        ]
        assert all(same) != reading.looks_ahead, reading.name


@pytest.mark.slow
def test_without_look_ahead_nothing_leaky_is_run():
    report = quick("C", town(DAYS["C"]), look_ahead=False)
    assert list(report.outcomes) == [paper_c.CAUSAL]
    assert "leaky" not in repr([chart.title for chart in report.outcomes[paper_c.CAUSAL].charts])


@pytest.mark.slow
def test_paper_b_claims_no_win_over_a_network_that_forecasts_a_flat_line():
    data = town(93)
    heat = data.factors["temperature"].values
    data = paper_b.prepare(replace(data, load=1000 + 30 * heat)).data
    results = paper_b.run(data, Trial(quick=True, readings=paper_b.PAPER.readings))
    by_day, by_pass = (result.measures[paper_b.LOWER_RMSE] for result in results.values())
    assert by_day.rival_learnt
    assert by_pass.percent > 20
    assert not by_pass.rival_learnt


@pytest.mark.slow
def test_paper_b_only_centres_its_factors():
    data = town(DAYS["B"])
    damp = Factor(np.random.default_rng(0).normal(0, 0.1, len(data.load)), True, "humidity")
    outcome = quick("B", data.with_factors({"damp": damp})).outcomes[paper_b.BY_DAY]
    assert float(outcome.tables[-1].rows[0][2]) > 90  # standardised, the first holds two thirds


@pytest.mark.slow
def test_paper_e_takes_a_day_ahead_bid_for_its_target_hour_in_one_reading_only():
    data = town(DAYS["E"])
    bid = data.load + np.random.default_rng(0).normal(0, 3, len(data.load))
    report = quick("E", replace(data, rivals={"DA_DEMD": bid}))
    aligned, lagged = map(errors, report.outcomes.values())
    assert aligned["RFE-SVR"] < lagged["RFE-SVR"] / 2
    assert aligned["SVR"] == lagged["SVR"]


@pytest.mark.parametrize(
    ("letter", "expected"),
    [
        ("A", "1 Aug to 31 Aug 2014 and 1 Dec to 31 Dec 2014"),
        ("B", "on 1 Jan to 31 Jan 2013, 1 Jan to 31 Jan 2014; tested on 1 Jan to 31 Jan 2015"),
        ("C", "13 Jan to 19 Jan 2014"),
        ("E", "1 Sep to 30 Nov 2014; tested on 1 Dec to 2 Dec 2014"),
    ],
)
def test_the_papers_own_dates_are_taken_where_the_data_have_them(letter, expected):
    found = PAPERS[letter].prepare(replace(town(800), first_day=date(2013, 1, 1)))
    assert expected in found.protocol
    assert not found.own_data


@pytest.mark.parametrize("letter", DAYS)
def test_too_few_days_are_refused(letter):
    with pytest.raises(HistoryError, match="needs"):
        PAPERS[letter].prepare(town(9))


def test_paper_a_takes_weather_of_the_hour_and_prices_of_the_day_before():
    data, hours = town(10), np.array([200])
    columns = paper_a.inputs(data, hours)
    assert columns["temperature"] == data.factors["temperature"].values[200]
    assert columns["price"] == data.factors["price"].values[176]
    assert columns["load 168 h earlier"] == data.load[32]
    assert paper_a.inputs(data, hours, hour_ahead=True)["load 1 h earlier"] == data.load[199]


def test_paper_b_does_not_know_a_years_gdp_in_its_january():
    data = replace(town(740), first_day=date(2012, 12, 31))
    by_year = data.timestamps.year.to_numpy(float)
    data = data.with_factors({"gdp": Factor(by_year, kind="economy")})
    assert paper_b.factors(data, np.array([1, 31, 366, 396]))["GDP"].tolist() == [
        2012,
        2012,
        2013,
        2013,
    ]


class Counting(Serial):
    tasks = 0

    def map(self, function, tasks):
        self.tasks += len(tasks)
        return super().map(function, tasks)


class Faulty(Serial):
    def map(self, function, tasks):
        return (1.01 * cost for cost in super().map(function, tasks))


@pytest.mark.slow
def test_the_bat_search_is_timed_on_a_back_end_and_must_agree_with_the_serial_one():
    data, backend = paper_c.prepare(town(14)).data, Counting()
    none, sound, faulty = (
        paper_c.time_spark(data, Trial(quick=True), each) for each in (None, backend, Faulty())
    )
    assert "needs a Spark" in none.measures[paper_c.SPARK]
    scored = sum(row[1] for row in sound.tables[0].rows)
    assert backend.tasks > 0.7 * scored  # a forest for each bat, less the repeated points
    assert [row[-1] for row in sound.tables[0].rows] == ["yes"] * 3
    assert np.isfinite(sound.measures[paper_c.SPARK])
    assert "different results" in faulty.measures[paper_c.SPARK]
