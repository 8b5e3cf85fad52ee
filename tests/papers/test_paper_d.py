from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.errors import DataError, HistoryError
from forecasting.learners.lssvr import LSSVR
from forecasting.optimizers.particles import ChaoticSwarm
from forecasting.papers import paper_d
from forecasting.papers.experiment import Trial, run_paper
from forecasting.papers.paper_d_models import THRESHOLD, DelayModel, ScaledLoad
from tests.made_up import town


@pytest.mark.slow
def test_a_short_file_gives_every_table_and_a_verdict_on_every_claim():
    report = run_paper(paper_d.PAPER, town(30), readings=["published"], seeds=1, quick=True)
    assert "17 days train, 6 validate and 7 test" in report.material.protocol
    outcome = report.outcomes[paper_d.PUBLISHED]
    judgements = {each.claim: each for each in outcome.judgements}
    assert tuple(judgements) == paper_d.PAPER.claims
    assert judgements[paper_d.WINDOW].values == {"": (24,)}
    assert judgements[paper_d.WINDOW].verdict == "not testable"
    assert judgements[paper_d.STEADIER].verdict == "reproduced"
    tables = {table.title: table.rows for table in outcome.tables}
    delay, _, neighbours = tables["The phase space"][0]
    assert (delay, neighbours) == ("8", "30")  # the published 16 half-hours, on hourly data
    assert len(tables["ACPSO-LSSVR day by day"]) == 7
    mape = {row[0]: float(row[-1]) for row in tables["Errors on the test days"]}
    assert mape["ACPSO-LSSVR"] < 12


@pytest.mark.slow
def test_no_actual_load_enters_the_recursion():
    data, trial = town(28), Trial(quick=True, readings=(paper_d.DERIVED,))
    load = data.load.copy()
    load[21 * 24 :] *= 1.05
    first, second = (
        paper_d.run(each, trial)[paper_d.DERIVED].charts[0].series
        for each in (data, replace(data, load=load))
    )
    for name in first:
        assert np.array_equal(first[name], second[name]) == (name != "Actual")


@pytest.mark.slow
def test_a_swarm_stops_at_its_threshold_with_the_same_forecast():
    series, shape = ScaledLoad(town(28), range(14)), Shape(8, 4)
    stopped, endless = (
        DelayModel(shape, LSSVR(), ChaoticSwarm(), stall).run(series, range(21, 22), Trial())
        for stall in (THRESHOLD, None)
    )
    assert stopped.evaluations < endless.evaluations / 3
    np.testing.assert_allclose(stopped.forecast, endless.forecast, rtol=0.01)


def test_the_papers_dates_are_taken_if_present_but_do_not_make_the_data_its_own():
    found = paper_d.prepare(replace(town(130, 15), first_day=date(1997, 12, 20)))
    assert (found.data.first_day, found.data.days, found.data.slots) == (date(1998, 1, 1), 90, 48)
    assert not found.own_data


def test_unsuitable_data_are_refused():
    with pytest.raises(HistoryError, match="28 days"):
        paper_d.prepare(town(27))
    with pytest.raises(DataError, match="every hour"):
        paper_d.prepare(town(100, 1440))
