import numpy as np
import pandas as pd

from forecasting.reports import style
from forecasting.reports.export.tables import figure_table


def test_a_thinned_curve_is_exported_whole_under_its_own_names():
    times, load = pd.date_range("2020", periods=9000, freq="h"), np.sin(np.arange(9000))
    figure = style.figure(x="Time", y="Load <MW>")
    style.add_curve(figure, times, load, "A & B")
    table = figure_table(figure)
    assert len(figure.data[0].y) < 2100
    assert list(table.columns) == ["series", "Time", "Load <MW>"]
    assert set(table.series) == {"A & B"}
    assert (times == table.Time).all() and (load == table["Load <MW>"]).all()


def test_a_heat_map_is_exported_cell_by_cell_with_its_dates():
    figure = style.name_columns(style.figure(), y="Feeder").add_heatmap(
        x=["2020-01-01", "2020-01-02", "2020-01-03"],
        y=["a", "b"],
        z=[[1, 2, 3], [4, 5, 6]],
        colorbar_title_text="Load (MW)",
    )
    cells = figure_table(figure).set_index(["Date", "Feeder"])["Load (MW)"]
    assert cells[pd.Timestamp("2020-01-03"), "a"] == 3


def test_panels_share_a_title_that_stands_beside_one_of_them():
    figure = style.panels(2).update_yaxes(title_text="Load (MW)", row=2)
    for row in (1, 2):
        times = pd.date_range("2020", periods=3, freq="h")
        style.add_curve(figure, times, [row] * 3, f"R{row}", row=row, col=1)
    table = figure_table(figure)
    assert list(table.columns) == ["series", "Time", "Load (MW)"]
    assert table["Load (MW)"].tolist() == [1, 1, 1, 2, 2, 2]


def test_panels_of_different_quantities_keep_them_in_different_columns():
    figure = style.panels(2).update_xaxes(title_text="Delay", row=2)
    for row, name in enumerate(("Mean", "Spread"), 1):
        figure.update_yaxes(title_text=name, row=row).add_scatter(x=[1], y=[row], row=row, col=1)
    assert figure_table(figure)[["Delay", "Mean", "Spread"]].sum().tolist() == [2, 1, 2]
