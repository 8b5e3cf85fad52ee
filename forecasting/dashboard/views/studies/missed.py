"""Choosing a day of the track record to look into."""

import streamlit as st

from forecasting.dashboard.views import miss
from forecasting.reports.style import quantity
from forecasting.study.study import Study
from forecasting.study.track_record import scorable

MOST_DAYS = 100


def show(study: Study) -> None:
    worst = study.scores.nlargest(MOST_DAYS, "MAE")
    labels = {
        number: f"{row.day:%a %d %b %Y}, {row.method}, MAE {quantity(row.MAE, study.data.unit)}"
        for number, row in worst.iterrows()
    }
    options = {"index": None, "placeholder": "Choose a day; the worst come first", "width": 480}
    chosen = st.selectbox(
        miss.TITLE, labels, format_func=labels.__getitem__, key="missed", **options
    )  # type: ignore[call-overload]
    if chosen is None:
        return
    row = worst.loc[chosen]
    issued = next(
        each
        for each in reversed(scorable(study.data, study.issued))
        if (each.method, each.origin) == (row.method, row.issued)
        and each.issued_at in (None, row["issued at (UTC)"].tz_localize("UTC"))
    )
    day, seed = row.day.date(), study.request.seed
    variant = study.variants_by_name.get(row.method)
    miss.show(study.data, variant, issued.origin, issued.forecast, day, seed)
