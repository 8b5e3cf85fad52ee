"""Flow diagrams, with boxes sized to their words: for the screen and for each printed width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from forecasting.papers.exhibits import Diagram
from forecasting.reports import style
from forecasting.reports.lettering import width, wrap

# In pixels.
FONT, LINE, PADDING = 12, 16, 4
ARROW, BETWEEN, LOOP = 20, 6, 32  # the room between steps, between a step's boxes, for a loop
SCREEN, NARROWEST_BOX, WIDEST_BOX = 820, 85, 230

Point = tuple[float, float]  # along the flow, and across it
Steps = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Box:
    lines: Sequence[str]
    start: float  # along the flow
    stop: float
    near: float  # across it; loops run past the far side
    far: float

    @property
    def along(self) -> float:
        return (self.start + self.stop) / 2

    @property
    def across(self) -> float:
        return (self.near + self.far) / 2


def diagram_chart(diagram: Diagram) -> style.Shown:
    figure = _figure(diagram, SCREEN, downwards=False)
    printed = {
        str(columns): _figure(diagram, pixels, downwards=not _fits_sideways(diagram, pixels))
        for columns, pixels in style.PRINT_PIXELS.items()
    }
    figure.layout.meta = {"printed": {key: made.to_dict() for key, made in printed.items()}}
    loops = "".join(f"; steps {b + 1} to {a + 1} repeat" for a, b in diagram.loops.values())
    return figure, f"{len(diagram.steps)} steps{loops}."


def diagram_table(diagram: Diagram) -> pd.DataFrame:
    boxes = [" | ".join(step) for step in _steps(diagram)]
    return pd.DataFrame({"Step": range(1, len(boxes) + 1), "Does": boxes})


def _steps(diagram: Diagram) -> Steps:
    return [(step,) if isinstance(step, str) else step for step in diagram.steps]


def _longest_word(texts: Sequence[str]) -> float:
    return FONT * max(width(word) for text in texts for word in text.split()) + 2 * PADDING + 1


def _fits_sideways(diagram: Diagram, pixels: float) -> bool:
    needs = (max(_longest_word(step), NARROWEST_BOX) + ARROW for step in _steps(diagram))
    return sum(needs) - ARROW <= pixels


def _widths(contents: Steps, room: float) -> list[float]:
    """As even as the longest word of each allows."""
    needs = [_longest_word(texts) for texts in contents]
    ranked = sorted(needs, reverse=True)
    even = min((room - sum(ranked[:k])) / (len(needs) - k) for k in range(len(needs)))
    widths = [max(need, min(even, WIDEST_BOX)) for need in needs]
    return [each * min(room / sum(widths), 1) for each in widths]


def _lines(text: str, box_width: float) -> list[str]:
    return wrap(text, (box_width - 2 * PADDING) / FONT)


def _height(texts: Sequence[Sequence[str]]) -> float:
    return LINE * max(map(len, texts)) + 3 * PADDING


def _side_by_side(
    texts: Sequence[Sequence[str]], sizes: Sequence[float], start: float, stop: float
) -> list[Box]:
    """The boxes of one step, centred on the line of the flow."""
    first = -(sum(sizes) + BETWEEN * (len(sizes) - 1)) / 2
    edges = accumulate((size + BETWEEN for size in sizes), initial=first)
    return [
        Box(lines, start, stop, near, near + size)
        for lines, size, near in zip(texts, sizes, edges, strict=False)
    ]


def _sideways(steps: Steps, room: float) -> list[list[Box]]:
    placed, start = [], 0.0
    for step, size in zip(steps, _widths(steps, room - ARROW * (len(steps) - 1)), strict=True):
        texts = [_lines(text, size) for text in step]
        placed.append(_side_by_side(texts, [_height(texts)] * len(step), start, start + size))
        start += size + ARROW
    return placed


def _downwards(steps: Steps, room: float) -> list[list[Box]]:
    placed, start = [], 0.0
    for step in steps:
        sizes = _widths([[text] for text in step], room - BETWEEN * (len(step) - 1))
        texts = [_lines(text, size) for text, size in zip(step, sizes, strict=True)]
        placed.append(_side_by_side(texts, sizes, start, start + _height(texts)))
        start += _height(texts) + ARROW
    return placed


def _figure(diagram: Diagram, pixels: int, *, downwards: bool) -> go.Figure:
    """One unit of either axis is a pixel. `rooms` lets the browser allow for a wider font."""
    margin = LOOP * len(diagram.loops)
    room = pixels - 2 * PADDING - margin * downwards
    steps = (_downwards if downwards else _sideways)(_steps(diagram), room)
    boxes = [box for step in steps for box in step]
    length, edge = boxes[-1].stop, max(box.far for box in boxes)

    def at(point: Point) -> Point:
        return point[::-1] if downwards else point

    def words(text: str, point: Point, **more: Any) -> dict[str, Any]:
        x, y = at(point)
        return {"text": text, "x": x, "y": y, "showarrow": False, "borderpad": 0, **more}

    shapes = [_rectangle(at((box.start, box.near)), at((box.stop, box.far))) for box in boxes]
    notes = [words("<br>".join(map(style.label, b.lines)), (b.along, b.across)) for b in boxes]
    for earlier, later in pairwise(steps):
        for a, b in product(earlier, later):
            notes.append(_arrow(at((a.stop, a.across)), at((b.start, b.across))))
    for number, (label, (origin, target)) in enumerate(diagram.loops.items()):
        a, b, lane = steps[origin][-1], steps[target][-1], edge + LOOP * number + 12
        corners = map(at, [(a.along, a.far), (a.along, lane), (b.along, lane)])
        path = "M" + " L".join(f"{x},{y}" for x, y in corners)
        shapes.append({"type": "path", "path": path, "line": {"color": style.GREY, "width": 1.3}})
        notes.append(_arrow(at((b.along, lane)), at((b.along, b.far))))
        middle = ((a.along + b.along) / 2, lane + LINE / 2 + 2)
        notes.append(words(style.label(label), middle, textangle=-90 * downwards))
    (x, y), (wide, high) = at((length / 2, margin / 2)), at((length, 2 * edge + margin))
    wide, high = pixels, int(high + 2 * PADDING)
    hidden = {"visible": False, "fixedrange": True}
    return style.figure(
        margin=dict.fromkeys(("l", "r", "t", "b", "pad"), 0),
        height=high,
        meta={
            "rooms": [abs(shape["x1"] - shape["x0"]) - PADDING for shape in shapes[: len(boxes)]]
        },
        shapes=shapes,
        annotations=[note | {"font": {"size": FONT, "color": style.INK}} for note in notes],
        xaxis=hidden | {"range": (x - wide / 2, x + wide / 2)},
        yaxis=hidden | {"range": (y + high / 2, y - high / 2)},
    )


def _arrow(tail: Point, head: Point) -> dict[str, Any]:
    ends = {"ax": tail[0], "ay": tail[1], "x": head[0], "y": head[1], "axref": "x", "ayref": "y"}
    return ends | {"text": "", "arrowcolor": style.GREY, "arrowhead": 2, "arrowwidth": 1.1}


def _rectangle(corner: Point, opposite: Point) -> dict[str, Any]:
    sides = dict(zip(("x0", "y0", "x1", "y1"), (*corner, *opposite), strict=True))
    edge, fill = {"color": style.BLUE, "width": 1.2}, style.translucent(style.BLUE, 0.12)
    return sides | {"type": "rect", "layer": "below", "line": edge, "fillcolor": fill}
