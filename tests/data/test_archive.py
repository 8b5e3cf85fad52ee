from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from forecasting.data.archive import Issue, archive_of, as_of
from forecasting.data.merge import with_archives
from forecasting.study.file import from_bytes, to_bytes
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import morning

HOUR, START = timedelta(hours=1), datetime(2021, 3, 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_latest_value_issued_by_then_wins(seed):
    rng, issues, rows = np.random.default_rng(seed), [], []
    for at, first in rng.integers(0, 30, (12, 2)).tolist():
        values = np.where(rng.random(20) < 0.2, np.nan, rng.normal(size=20))
        issues.append(Issue(START + at * HOUR, START + first * HOUR, values))
        rows += [(at, first + n, value) for n, value in enumerate(values) if not np.isnan(value)]
    moment = int(rng.integers(30))
    known = {
        time: value for at, time, value in sorted(rows, key=lambda row: row[0]) if at <= moment
    }
    found = as_of(archive_of(issues, HOUR), START + moment * HOUR, START + 5 * HOUR, 50, HOUR)
    np.testing.assert_array_equal(found, [known.get(time, np.nan) for time in range(5, 55)])


def test_issues_stand_in_until_something_is_observed_and_are_all_kept():
    data, day = morning(town(30), 20, weather_days=0), START + timedelta(20)
    early = Issue(day - 5 * HOUR, day - 24 * HOUR, np.full(72, 1.0))
    late = Issue(day + 6 * HOUR, day, np.full(24, 2.0))
    for issue in (early, late):
        data = with_archives(data, {"temperature": (issue,)})
    values = data.factors["temperature"].values
    np.testing.assert_array_equal(
        values[: 20 * 24], town(30).factors["temperature"].values[: 20 * 24]
    )
    assert list(values[20 * 24 :]) == [1] * 6 + [2] * 18 + [1] * 24
    opened = from_bytes(to_bytes(Study(data)), "my.study").data
    assert opened.digest == data.digest != replace(data, archives={}).digest
