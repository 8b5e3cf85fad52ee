"""The days that a page explores."""

import streamlit as st

from forecasting.dashboard import state
from forecasting.dashboard.widgets.controls import slider, steps
from forecasting.data.dataset import DAY, Dataset

WINDOW_LENGTHS = (3, 7, 14, 21, 28, 42, 56, 91, 182, 365, 730, 1096, 1461, 2192, 3653)


def window(
    data: Dataset, *, key: str, days: int = 28, least: int = 7, most: int | None = None
) -> range:
    """The numbers of the days to explore. At first they end just before the test period."""
    whole_days = max(data.end // data.slots, 1)
    test_day = max(state.first_test_day(data), min(least, whole_days))
    longest = min(most or whole_days, whole_days)
    days = min(days, longest, test_day)
    lengths = sorted({days, longest, *(n for n in WINDOW_LENGTHS if least <= n <= longest)})
    days = steps("Window (days)", lengths, days, key=f"{key}.days")
    first, last, usual = (
        data.first_day + (n - 1) * DAY for n in (min(least, whole_days), whole_days, test_day)
    )
    until = slider("Ending on", first, last, usual, key=f"{key}.until", format="D MMM YYYY")
    stop = (until - data.first_day).days + 1
    chosen = range(max(stop - days, 0), stop)
    start = f"From {data.first_day + chosen.start * DAY:%d %b %Y}"
    if stop > test_day:
        risk = "Choosing settings on test days makes errors look smaller than they will be."
        st.caption(f"{start}. :orange[{risk}]")
    else:
        st.caption(f"{start}, before the test days")
    return chosen
