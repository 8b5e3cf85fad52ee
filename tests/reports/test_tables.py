import numpy as np
import pandas as pd

from forecasting.reports import style
from forecasting.reports.export.tables import figure_table, latex


def test_a_thinned_curve_is_exported_whole_under_its_own_names():
    times, load = pd.date_range("2020", periods=9000, freq="h"), np.sin(np.arange(9000))
    figure = style.figure(x="Time", y="Load <MW>")
    style.add_curve(figure, times, load, "A & B")
    table = figure_table(figure)
    assert len(figure.data[0].y) < 2100
    assert list(table.columns) == ["series", "Time", "Load <MW>"]
    assert set(table.series) == {"A & B"}
    assert (times == table.Time).all() and (load == table["Load <MW>"]).all()


def test_a_heat_map_is_exported_cell_by_cell():
    figure = style.figure().add_heatmap(x=[0, 1, 2], y=["a", "b"], z=[[1, 2, 3], [4, 5, 6]])
    assert figure_table(figure).set_index(["x", "y"]).z[2, "a"] == 3


def test_latex_keeps_users_text_as_text():
    table = pd.DataFrame({"a_b %": [r"\input{x} & y", "[1]"], "MAE": [12.345, np.nan]})
    assert latex(table).splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b \% & MAE \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} \& y & 12.3 \\",
        r"{[}1{]} & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
