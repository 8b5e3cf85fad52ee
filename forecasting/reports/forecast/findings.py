"""What a fitted method found, as tables and figures. Every finding is optional."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.methods.contract import Plain
from forecasting.reports import style
from forecasting.reports.analysis.vmd import period_name
from forecasting.reports.style import label, quantity

WHOLE = "The model"
FEW_POINTS = 30  # curves this short are drawn with their markers

Models = Mapping[str, Plain]  # the findings of each copy of a stage, by where it stands


class Exhibit(NamedTuple):
    title: str
    content: go.Figure | pd.DataFrame
    sentence: str


class Curve(NamedTuple):
    title: str
    x: str
    y: str


CURVES = {
    "convergence": Curve("Convergence of the tuning", "Candidates scored", "Best error so far"),
    "subset_convergence": Curve("Convergence of the subset search", "Step", "Best cost so far"),
    "errors_by_count": Curve("Error by the number of factors", "Factors kept", "Validation error"),
    "dimension_error": Curve("Choice of the dimension", "Dimension", "Validation error"),
    "hannan_quinn": Curve("Choice of the neighbour count", "Neighbours", "Hannan-Quinn criterion"),
    "training_loss": Curve("Training loss", "Epoch", "Loss"),
}
SHARES = {
    "shares": Curve("Principal components", "Component", "Share of variance (%)"),
    "contributions": Curve("Factors in the components", "Factor", "Contribution (%)"),
    "attention": Curve("Attention", "Factor", "Mean weight (%)"),
    "attention_by_step": Curve("Attention", "Input step", "Mean weight (%)"),
}
CHOSEN = {
    "delay": "delay (steps)",
    "dimension": "dimension",
    "neighbours": "neighbours",
    "trees": "trees",
    "mtry": "features per split",
    "scored": "candidates scored",
}


def exhibits(findings: Plain) -> list[Exhibit]:
    models = dict(_models(findings, ()))
    tables = [*_modes(findings), *_clusters(models), *_features(findings, models), *_tuned(models)]
    curves = [_curves(curve, f) for key, curve in CURVES.items() if (f := _having(models, key))]
    shares = [_shares(curve, f) for key, curve in SHARES.items() if (f := _having(models, key))]
    return [*tables, *curves, *shares]


def _models(findings: Plain, place: Sequence[str]) -> Iterator[tuple[str, Plain]]:
    """Findings nest as the stages do: groups of modes, and clusters inside those."""
    name = ", ".join(place)
    yield name.capitalize() or WHOLE, findings
    if "decomposition" in findings:
        yield "VMD", findings["decomposition"]
    for key, noun in (("groups", "group"), ("clusters", "cluster")):
        for number, inner in enumerate(findings.get(key, ()), 1):
            yield from _models(inner, (*place, f"{noun} {number}"))


def _having(models: Models, key: str) -> dict[str, Any]:
    return {name: found[key] for name, found in models.items() if found.get(key)}


def _modes(findings: Plain) -> Iterator[Exhibit]:
    if not findings.get("modes"):
        return
    modes = pd.DataFrame(findings["modes"])
    table = pd.DataFrame(
        {
            "Mode": modes.index + 1,
            "Group": modes.group + 1,
            "Period": (24 / modes.cycles_a_day).map(period_name),
            "Centre (cycles a day)": modes.cycles_a_day.round(3),
            "Share of variance (%)": (100 * modes.share).round(2),
        }
    )
    sentence = (
        "Modes of the load's departure from the usual, in the last window before the fit. "
        f"Mode {modes.share.idxmax() + 1} is the strongest, and each group has its own model."
    )
    yield Exhibit("Modes", table, sentence)


def _clusters(models: Models) -> Iterator[Exhibit]:
    rows = [
        {
            "Cluster": name,
            "Members": found.get("members"),
            "Days off (%)": round(100 * found.get("days_off_share", np.nan), 1),
            "Rows learnt from": found["rows"],
        }
        for name, found in models.items()
        if "rows" in found and name != WHOLE
    ]
    if rows:
        table = pd.DataFrame(rows).dropna(axis="columns", how="all")
        yield Exhibit("Clusters", table, "Each cluster also learns from the rows just outside it.")


def _features(findings: Plain, models: Models) -> Iterator[Exhibit]:
    if not (chosen := _having(models, "selected")):
        return
    offered = [*dict.fromkeys(n for names in (findings["inputs"], *chosen.values()) for n in names)]
    columns: dict[str, list[str]] = {"Factor": offered}
    for name, kept in chosen.items():
        ranks = {f: f", rank {n}" for n, f in enumerate(models[name].get("ranking", ()), 1)}
        cells = [("kept" if f in kept else "dropped") + ranks.get(f, "") for f in offered]
        columns["Choice" if name == WHOLE else name] = cells
    dropped = [f for f in offered if not any(f in kept for kept in chosen.values())]
    sentence = f"Not used: {', '.join(dropped)}." if dropped else "Every factor is used."
    yield Exhibit("Chosen features", pd.DataFrame(columns), sentence)


def _tuned(models: Models) -> Iterator[Exhibit]:
    values = {}
    for name, found in models.items():
        tuned = {key: value for key, value in found.get("tuned", {}).items() if key not in CHOSEN}
        own = {key.replace("_", " "): value for key, value in tuned.items()}
        own |= {words: found[key] for key, words in CHOSEN.items() if key in found}
        if own:
            values["Value" if name == WHOLE else name] = {k: _number(v) for k, v in own.items()}
    if values:
        table = pd.DataFrame(values).rename_axis("Setting").reset_index()
        yield Exhibit("Tuned values", table, "The values in use, whether searched for or set.")


def _number(value: Any) -> str:
    return quantity(value) if isinstance(value, float) else str(value)


def _curves(curve: Curve, found: Mapping[str, Any]) -> Exhibit:
    figure = style.figure(x=curve.x, y=curve.y, height=280, showlegend=len(found) > 1)
    courses = {name: _course(values) for name, values in found.items()}
    for place, (name, course) in enumerate(courses.items()):
        line = {"color": style.nth_colour(place), "dash": style.DASHES[place % len(style.DASHES)]}
        mode = "lines+markers" if len(course) <= FEW_POINTS else "lines"
        style.add_curve(figure, course.index, course, name, line=line, mode=mode)
    name, course = next(iter(courses.items()))
    opening = "It" if name == WHOLE else name
    first, lowest = quantity(course.iloc[0]), quantity(course.min())
    sentence = f"{opening} starts at {first}, and is lowest at {course.idxmin()}, with {lowest}."
    return Exhibit(curve.title, figure, sentence)


def _course(values: Plain | Sequence[float]) -> pd.Series:
    if isinstance(values, Mapping):
        return pd.Series(values["scores"], values["values"], float)
    return pd.Series(values, range(1, len(values) + 1), float)


def _shares(curve: Curve, found: Mapping[str, Any]) -> Exhibit:
    figure = style.figure(
        x=curve.x, y=curve.y, height=280, showlegend=len(found) > 1, xaxis={"type": "category"}
    )
    shares = {
        name: 100 * (pd.Series(values) if isinstance(values, Mapping) else _course(values))
        for name, values in found.items()
    }
    for place, (name, share) in enumerate(shares.items()):
        bars = {"x": [label(each) for each in share.index], "y": share.to_numpy()}
        figure.add_bar(**bars, name=label(name), marker_color=style.nth_colour(place))
    mean = pd.DataFrame(shares).mean(axis=1)
    sentence = f"The largest is {curve.x.lower()} {mean.idxmax()}, with {mean.max():.0f}%."
    return Exhibit(curve.title, figure, sentence)
