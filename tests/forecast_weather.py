"""A made-up town's weather as it was forecast."""

from datetime import timedelta

import numpy as np

from forecasting.data.archive import Issue
from forecasting.data.merge import with_archives


def with_forecasts(data, first_day, *, bias=0.0, error=1.5, days=4, seed=0):
    """An issue at 23:00 before each day. Its error is the same all through, and grows with lead."""
    rng, truth, issues = np.random.default_rng(seed), data.factors["temperature"].values, []
    for day in range(first_day, data.days):
        start = data.time(day * data.slots).to_pydatetime()
        ahead = truth[day * data.slots :][: days * data.slots]
        growth = 1 + np.arange(len(ahead)) // data.slots / 2
        wrong = ahead + growth * (bias + rng.normal(0, error))
        issues.append(Issue(start - timedelta(hours=1), start, wrong))
    return with_archives(data, {"temperature": tuple(issues)})
