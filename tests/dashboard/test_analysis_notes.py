from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from forecasting.data.dataset import Factor
from tests.made_up import town


def page(data):
    from forecasting.analysis.factors import daily_factors
    from forecasting.dashboard.views.analysis_notes import lack_of_factors

    lack_of_factors(data, daily_factors(data, range(30), (1,)))


@pytest.mark.parametrize(
    ("factors", "said"),
    [
        ({}, ["These data have no factors"]),
        ({"flat": Factor(np.ones(30 * 24))}, ["No factor varies in this window"]),
        (town(30).factors, []),
    ],
)
def test_a_page_with_nothing_but_load_to_analyse_says_why(factors, said):
    data = replace(town(30), factors=factors)
    app = AppTest.from_function(page, args=[data], default_timeout=60).run()
    assert not app.exception
    assert [note.value.partition(",")[0] for note in app.info] == said
