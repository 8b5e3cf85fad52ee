"""A briefing's tables for people to read: with units, and rounded as the sentences are.

The briefing's own tables keep every digit and their column names, for files and programs.
"""

import pandas as pd

from forecasting.core.text import with_unit
from forecasting.data.energy import energy_unit
from forecasting.outlook.risk import Bound, Day, spans_label
from forecasting.outlook.scenario import BASE
from forecasting.reports.forecast.wording import chance, change, crossing
from forecasting.reports.style import quantity
from forecasting.study.briefing import Briefing

type Row = dict[str, str]


def figures(briefing: Briefing) -> pd.DataFrame:
    rows = [
        {
            "Method": row.method,
            "Day": row.day,
            "Figure": row.figure.capitalize(),
            "Forecast": quantity(row.value, row.unit),
            "At": row.time,
            "80% range": f"{quantity(row.low)} to {quantity(row.high, row.unit)}",
            "Expected": quantity(row.expected, row.unit),
        }
        for row in briefing.figures.itertuples()
    ]
    return _table(briefing, rows)


def risks(briefing: Briefing) -> pd.DataFrame:
    rows = []
    for base in briefing.outlooks:
        for day in base.days:
            hour = f"{day.peak_hours.idxmax():02}:00 ({chance(day.peak_hours.max())})"
            row = {"Method": base.variant.name, "Day": day.label, "Likeliest peak hour": hour}
            row |= _chances(briefing, day)
            if (floor := briefing.study.floor) is not None:
                row["Likely below"] = spans_label(day.likely_spans(Bound("floor", floor))) or "–"
            rows.append(row)
    return _table(briefing, rows)


def scenarios(briefing: Briefing) -> pd.DataFrame:
    rows, unit = [], briefing.study.data.unit
    for base in briefing.outlooks:
        before = base.days[base.first_whole]
        mine = {
            o.scenario.name: o.days[base.first_whole] for o in briefing.outcomes if o.base is base
        }
        for name, day in ({BASE: before} | mine).items():
            peak, energy = (
                quantity(now.value) + f" ({change(was.value, now.value)})" * (name != BASE)
                for was, now in ((before.peak, day.peak), (before.energy, day.energy))
            )
            row = {
                "Method": base.variant.name,
                "Scenario": name,
                with_unit("Peak", unit): peak,
                "At": f"{day.peak.time:%H:%M}",
                with_unit("Energy", energy_unit(unit)): energy,
            }
            rows.append(row | _chances(briefing, day))
    return _table(briefing, rows)


def scenarios_sentence(briefing: Briefing) -> str:
    first = briefing.outlooks[0]
    return f"For {first.days[first.first_whole].label}. In brackets is the change from the base."


def _chances(briefing: Briefing, day: Day) -> Row:
    row = {}
    for bound in briefing.study.bounds:
        row[f"Chance of {crossing(bound, day.data.unit)}"] = chance(day.chance_beyond(bound))
        if bound.kind == "floor":
            row["Expected hours below"] = f"{day.hours_beyond(bound).expected:.1f}"
    return row


def _table(briefing: Briefing, rows: list[Row]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table if len(briefing.outlooks) > 1 else table.drop(columns="Method")
