"""The papers' diagrams, charts and claims as figures and tables."""

from collections import Counter
from itertools import pairwise, product
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.papers.claims import Verdict
from forecasting.papers.exhibits import Chart, Diagram
from forecasting.papers.experiment import Report
from forecasting.reports import style

MARKS: dict[Verdict, str] = {"reproduced": "✓", "not reproduced": "✗", "not testable": "–"}
FEW_POINTS = 40  # curves this short are drawn with their markers
HALF_WIDTH, HALF_HEIGHT = 0.39, 0.42  # of a box, in steps and rows


def claims_table(report: Report) -> tuple[pd.DataFrame, str]:
    rows = [
        {
            "Claim": each.claim.statement,
            "Verdict": f"{MARKS[each.verdict]} {each.verdict}",
            "Published": each.claim.published,
            "Measured": f"{each.claim.measure}: {each.measured}" if each.values else None,
            "Why": each.reason,
        }
        for each in report.findings
    ]
    counts = Counter(each.verdict for each in report.findings)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in MARKS if counts[verdict])
    return pd.DataFrame(
        rows
    ), f"Of {len(rows)} claims: {tally}. Medians, with the range over seeds."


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
        figure.update_yaxes(type="log")
    looks = zip(style.PALETTE, style.DASHES, strict=True)
    for row, (name, values) in enumerate(chart.series.items(), 1):
        colour, dash = (style.INK, "solid") if name == "Actual" else next(looks)
        options: dict[str, Any] = {"row": row, "col": 1} if chart.panels else {}
        line = {"color": colour, "dash": "solid" if chart.panels else dash, "width": 2}
        mode = "lines+markers" if len(values) <= FEW_POINTS else "lines"
        style.add_curve(figure, chart.x, values, name, line=line, mode=mode, **options)
    return figure


def diagram_chart(diagram: Diagram) -> style.Shown:
    steps = [(step,) if isinstance(step, str) else step for step in diagram.steps]
    rows = [(len(step) - 1) / 2 - np.arange(len(step)) for step in steps]
    top, letters = max(map(len, steps)) / 2, 105 // len(steps)
    texts = ["<br>".join(map(style.label, wrap(box, letters))) for step in steps for box in step]
    boxes = [(x, y) for x, heights in enumerate(rows) for y in heights]
    arrows = [
        _arrow(x + HALF_WIDTH, start, x + 1 - HALF_WIDTH, end)
        for x, pair in enumerate(pairwise(rows))
        for start, end in product(*pair)
    ]
    shapes = [_box(x, y) for x, y in boxes]
    floor = -top - 0.3 * bool(diagram.loops)
    for label, (start, end) in diagram.loops.items():
        path = f"M{start},{rows[start][-1] - HALF_HEIGHT} L{start},{floor} L{end},{floor}"
        shapes.append({"type": "path", "path": path, "line": {"color": style.GREY, "width": 1.3}})
        arrows.append(_arrow(end, floor, end, rows[end][-1] - HALF_HEIGHT))
        middle = {"x": (start + end) / 2, "y": floor, "yanchor": "top", "showarrow": False}
        arrows.append(middle | {"text": style.label(label)})
    span = (floor - 0.35 * bool(diagram.loops), top)
    row_pixels = 20 + 17 * max(text.count("<br>") + 1 for text in texts)
    figure = style.figure(
        margin={"t": 4, "b": 4},
        height=int(8 + row_pixels * (span[1] - span[0])),
        shapes=shapes,
        annotations=arrows,
        xaxis={"visible": False, "fixedrange": True, "range": (-0.42, len(steps) - 0.58)},
        yaxis={"visible": False, "fixedrange": True, "range": span},
    )
    x, y = zip(*boxes, strict=True)
    figure.add_scatter(
        x=x,
        y=y,
        text=texts,
        mode="text",
        hoverinfo="skip",
        textfont={"size": 13, "color": style.INK},
    )
    loops = "".join(f"; steps {b + 1} to {a + 1} repeat" for a, b in diagram.loops.values())
    return figure, f"{len(steps)} steps, from left to right{loops}."


def diagram_table(diagram: Diagram) -> pd.DataFrame:
    boxes = [" | ".join((step,) if isinstance(step, str) else step) for step in diagram.steps]
    return pd.DataFrame({"Step": range(1, len(boxes) + 1), "Does": boxes})


def _arrow(x0: float, y0: float, x1: float, y1: float) -> dict[str, Any]:
    ends = {"ax": x0, "ay": y0, "x": x1, "y": y1, "axref": "x", "ayref": "y"}
    return ends | {"text": "", "arrowcolor": style.GREY, "arrowhead": 2, "arrowwidth": 1.3}


def _box(x: float, y: float) -> dict[str, Any]:
    sides = {
        "x0": x - HALF_WIDTH,
        "x1": x + HALF_WIDTH,
        "y0": y - HALF_HEIGHT,
        "y1": y + HALF_HEIGHT,
    }
    edge, fill = {"color": style.BLUE, "width": 1.2}, style.translucent(style.BLUE, 0.12)
    return sides | {"type": "rect", "layer": "below", "line": edge, "fillcolor": fill}
