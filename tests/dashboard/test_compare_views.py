"""The Compare page on awkward data, with methods quick enough to need no worker."""

from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from forecasting.core.files import APP_ROOT
from forecasting.methods.registry import METHODS
from forecasting.study.study import Study
from tests.made_up import town

pytestmark = pytest.mark.slow

VIEWS = ("Forecasts", "Errors", "Day by day", "Significance", "Repeats", "Variants", "Export")
TOWN = town(60)
AWKWARD = {
    "a publisher's forecast": replace(TOWN, rivals={"TSO *x*": TOWN.load + 3}),
    "daily": town(60, minutes=1440),
    "through zero, no weather": town(60, weather=False, offset=-1000),
    "too short": town(5),
    "missing test days": replace(
        TOWN, load=np.where(np.isin(np.arange(60 * 24) // 24, (50, 51, 55)), np.nan, TOWN.load)
    ),
}


def compare(data, **controls):
    app = AppTest.from_file(APP_ROOT / "pages" / "compare.py", default_timeout=60)
    app.session_state["study"] = Study(data)
    for name, value in ({"methods": ["last-week", "yesterday"]} | controls).items():
        app.session_state[f"compare.{name}"] = value
    return app.run()


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_copes(name):
    for view in VIEWS:
        app = compare(AWKWARD[name], view=view, seeds=2, horizon="2d", panels=True)
        assert not app.exception, view
        assert bool(app.warning) == (name == "too short"), view


def test_a_publishers_forecast_is_ranked_and_exported():
    data = AWKWARD["a publisher's forecast"]
    leader = compare(data).dataframe[0].value.iloc[0]
    assert (leader.method, leader.MAE) == ("TSO *x*", pytest.approx(3))
    assert "--score-rivals" in compare(data, view="Export").code[0].value


def test_a_missing_extra_gives_its_install_line_and_stops_no_other_method(monkeypatch):
    monkeypatch.setattr(
        type(METHODS["chronos"].method), "missing_extra", lambda _: "pip install it"
    )
    app = compare(TOWN, methods=["chronos", "last-week"])
    assert "pip install it" in app.warning[0].value
    assert list(app.dataframe[0].value.method) == ["last-week"]
