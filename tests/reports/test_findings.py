import pandas as pd
import pytest

from forecasting.data.samples import load_sample
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import backtest_method
from forecasting.methods.registry import Variant
from forecasting.reports.export.latex import latex
from forecasting.reports.export.tables import figure_table
from forecasting.reports.forecast.findings import exhibits
from tests.pdflatex import faults, paper_with

TUNING = {"Tuned values", "Convergence of the tuning"}
SYSTEMS = {
    "idpc-mkelm": ({"budget": 24}, {"Clusters", "Chosen features", *TUNING}),
    "fa-bp": ({"budget": 40, "learner.epochs": 3}, {"Principal components", "Training loss"}),
    "vmd-ba-rf": ({"budget": 10}, {"Modes", *TUNING}),
    "acpso-lssvr": ({"optimizer.iterations": 1}, {"Choice of the dimension", *TUNING}),
    "rfe-lstm-attention": ({"learner.epochs": 2}, {"Chosen features", "Attention"}),
}


def test_each_cluster_of_each_group_keeps_its_own_findings():
    def cluster(rows, factor, width):
        return {"rows": rows, "selected": ["load", factor], "tuned": {"width": width}}

    findings = {
        "inputs": ["load", "sun", "wind", "noise"],
        "groups": [{"clusters": [cluster(40, "sun", 1.6e-7), cluster(9, "wind", 2.0)]}],
    }
    shown = {title: (table.values.tolist(), words) for title, table, words in exhibits(findings)}
    assert shown["Clusters"][0] == [["Group 1, cluster 1", 40], ["Group 1, cluster 2", 9]]
    assert shown["Chosen features"][0][1] == ["sun", "kept", "dropped"]
    assert shown["Chosen features"][1] == "Not used: noise."
    assert shown["Tuned values"][0] == [["width", "1.60e−07", "2.00"]]


def test_a_curve_is_drawn_against_the_values_that_were_tried():
    ((_, figure, sentence),) = exhibits({"hannan_quinn": {"values": [60, 80], "scores": [3, 2]}})
    assert figure_table(figure).Neighbours.tolist() == [60, 80]
    assert "lowest at 80" in sentence


@pytest.mark.slow
@pytest.mark.parametrize("name", SYSTEMS)
def test_each_papers_system_shows_its_parts_and_their_tables_compile(name, tmp_path):
    changes, titles = SYSTEMS[name]
    data = load_sample("synthetic").between(0, 90)
    result = backtest_method(data, Plan(days=1), Variant(name, name, changes))
    shown = exhibits(result.findings)
    assert titles <= {exhibit.title for exhibit in shown}, result.error
    tables = [latex(each.content) for each in shown if isinstance(each.content, pd.DataFrame)]
    assert faults(paper_with(tables, tmp_path), tmp_path) == []
