"""The papers' charts and claims as figures and tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.papers.claims import VERDICTS, Judgement
from forecasting.papers.exhibits import Chart
from forecasting.papers.experiment import Report
from forecasting.reports import style

FEW_POINTS = 40  # curves this short are drawn with their markers


def claims_table(judgements: Sequence[Judgement]) -> tuple[pd.DataFrame, str]:
    rows = [
        {
            "Claim": each.claim.statement,
            "Verdict": each.verdict,
            "Published": each.claim.published,
            "Measured": f"{each.claim.measure}: {each.measured}" if each.values else None,
            "What it hangs on": each.hangs_on,
        }
        for each in judgements
    ]
    counts = Counter(each.verdict for each in judgements)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    sentence = f"Of {len(rows)} claims: {tally}. Means, with the range over seeds."
    return pd.DataFrame(rows), sentence


def verdicts_table(report: Report) -> tuple[pd.DataFrame, str]:
    rows = report.verdicts.rows
    changing = sum(len(set(verdicts)) > 1 for _, *verdicts in rows)
    sentence = f"The reading changes the verdict on {changing} of {len(rows)} claims."
    return report.verdicts.frame, sentence


def chart_figure(chart: Chart) -> go.Figure:
    if chart.panels:
        rows = len(chart.series)
        figure = style.panels(
            rows, titles=list(chart.series), height=70 + 85 * rows, shared_xaxes=True
        )
        figure.update_xaxes(title_text=style.label(chart.x_label), row=rows)
        figure.update_yaxes(title_text=style.label(chart.y_label), row=(rows + 1) // 2)
    else:
        figure = style.figure(x=chart.x_label, y=chart.y_label, height=340)
    figure.update_layout(showlegend=not chart.panels and len(chart.series) > 1)
    if np.asarray(chart.x).dtype.kind == "M":
        figure.update_xaxes(style.TIME_AXIS)
    if chart.log_y:
        figure.update_yaxes(type="log", tickformat=".3~g")
    looks = zip(style.PALETTE, style.DASHES, strict=True)
    for row, (name, values) in enumerate(chart.series.items(), 1):
        colour, dash = (style.INK, "solid") if name == "Actual" else next(looks)
        options: dict[str, Any] = {"row": row, "col": 1} if chart.panels else {}
        line = {"color": colour, "dash": "solid" if chart.panels else dash, "width": 2}
        mode = "lines+markers" if len(values) <= FEW_POINTS else "lines"
        style.add_curve(figure, chart.x, values, name, line=line, mode=mode, **options)
    return figure
