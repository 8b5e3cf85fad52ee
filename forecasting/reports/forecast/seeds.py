"""An ablation, or any backtest over seeds, as the table and the figure that papers print."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.text import decimals, with_unit
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.seeds import IMPROVEMENT, SeededBacktest
from forecasting.reports import style
from forecasting.reports.export.latex import Cells
from forecasting.reports.export.latex import latex as table_latex
from forecasting.reports.forecast.comparison import Lines

NOTHING = "–"
PLACES = {"MAPE %": 2, "R²": 3}  # the other scores get four figures


class SeedTable(NamedTuple):
    frame: pd.DataFrame  # of text
    best: Cells
    title: str
    note: str

    @property
    def latex(self) -> str:
        return table_latex(self.frame, title=self.title, note=self.note, bold=self.best)


def seed_table(result: SeededBacktest) -> SeedTable:
    summary, unit, seeds = result.summary, result.data.unit, len(result.runs)
    headings = {
        "MAE": with_unit("MAE", unit),
        "RMSE": with_unit("RMSE", unit),
        "MAPE %": "MAPE (%)",
    }
    columns, best = {"Method": list(summary.index)}, []
    for score in result.scores:
        heading, means = headings.get(score, score), summary[score].to_numpy()
        places = PLACES.get(score, decimals(means.min() / 10))
        cells = zip(means, summary[f"{score} sd"], strict=True)
        columns[heading] = [_spread(mean, deviation, places) for mean, deviation in cells]
        top = means.max() if score == "R²" else means.min()
        best += [(int(row), heading) for row in np.flatnonzero(means == top)]
    columns["Improvement (%)"] = [_spread(gain, np.nan, 1) for gain in summary[IMPROVEMENT]]
    columns["p"] = ["<0.001" if p < 0.001 else _spread(p, np.nan, 3) for p in summary.p]
    title = f"Ablation of {result.ablated}" if result.ablated else "Errors over the seeds"
    note = f"Mean ± standard deviation over {seeds} seeds. " * (seeds > 1)
    note += f"Improvement is how far the MAE of {result.reference} lies below that of the row."
    return SeedTable(pd.DataFrame(columns), best, title, note)


def latex(result: Backtest) -> str:
    """A backtest as LaTeX: the table over seeds if there is one, or else the leaderboard.

    Parameters
    ----------
    result
        What `backtest` returned.

    Examples
    --------
    >>> result = forecasting.backtest(forecasting.load_sample("victoria"), "last-week", days=7)
    >>> "toprule" in forecasting.latex(result)
    True
    """
    if isinstance(result, SeededBacktest):
        return seed_table(result).latex
    title = with_unit("Leaderboard", result.data.unit)
    return table_latex(result.leaderboard.reset_index(), title=title, note=result.verdict)


def seed_bars(result: SeededBacktest, lines: Lines) -> style.Shown:
    """Each method's mean MAE as a bar, with its standard deviation and every seed's own MAE."""
    summary, unit = result.summary, result.data.unit
    figure = style.figure(
        x=with_unit("MAE", unit),
        height=90 + 36 * len(summary),
        margin={"t": 4},
        yaxis={"autorange": "reversed", "type": "category"},
        showlegend=False,
    )
    figure.add_bar(
        x=summary.MAE.to_numpy(),
        y=[style.label(name) for name in summary.index],
        error_x={"array": summary["MAE sd"].fillna(0).to_numpy(), "color": style.INK},
        orientation="h",
        name="Mean",
        marker_color=[lines[name]["color"] for name in summary.index],
    )
    figure.add_scatter(
        x=result.scores.MAE.to_numpy(),
        y=[style.label(name) for name, _ in result.scores.index],
        text=[f"seed {seed}" for _, seed in result.scores.index],
        name="Seed",
        mode="markers",
        marker={"color": style.INK, "size": 6, "symbol": "circle-open"},
    )
    return figure, "Bars are means, whiskers one standard deviation, and rings single seeds."


def _spread(mean: float, deviation: float, places: int) -> str:
    if np.isnan(mean):
        return NOTHING
    return f"{mean:,.{places}f}" + f" ± {deviation:,.{places}f}" * bool(np.isfinite(deviation))
