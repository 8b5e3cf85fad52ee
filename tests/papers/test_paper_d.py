from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting.core.errors import DataError, HistoryError
from forecasting.papers import paper_d
from forecasting.papers.experiment import Trial, run_paper
from tests.made_up import town


@pytest.mark.slow
def test_a_short_file_gives_every_table_and_a_verdict_on_every_claim():
    report = run_paper(paper_d.PAPER, town(30), seeds=1, quick=True)
    assert "17 days train, 6 validate and 7 test" in report.material.protocol
    findings = {finding.claim.measure: finding for finding in report.findings}
    assert len(findings) == len(paper_d.CLAIMS)
    assert findings["Window (steps)"].values == (24,)
    assert findings["Window (steps)"].verdict == "not testable"
    assert findings["Its spread below classic (%)"].verdict == "reproduced"
    tables = {table.title: table.rows for table in report.tables}
    assert len(tables["ACPSO-LSSVR day by day"]) == 7
    mape = {row[0]: float(row[-1]) for row in tables["Accuracy over the test days"]}
    assert mape["ACPSO-LSSVR"] < 12


@pytest.mark.slow
def test_no_actual_load_enters_the_recursion():
    data = town(28)
    load = data.load.copy()
    load[21 * 24 :] *= 1.05
    first, second = (
        paper_d.run(each, Trial(quick=True)).charts[0].series
        for each in (data, replace(data, load=load))
    )
    for name in first:
        assert np.array_equal(first[name], second[name]) == (name != "Actual")


def test_the_papers_dates_are_taken_if_present_but_do_not_make_the_data_its_own():
    found = paper_d.prepare(replace(town(130, 15), first_day=date(1997, 12, 20)))
    assert (found.data.first_day, found.data.days, found.data.slots) == (date(1998, 1, 1), 90, 48)
    assert not found.own_data


def test_unsuitable_data_are_refused():
    with pytest.raises(HistoryError, match="28 days"):
        paper_d.prepare(town(27))
    with pytest.raises(DataError, match="every hour"):
        paper_d.prepare(town(100, 1440))
