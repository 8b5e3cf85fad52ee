import io
import zipfile
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.reports.export.html import html_report
from forecasting.reports.export.sheets import to_xlsx
from forecasting.reports.export.workbook import workbook
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, morning
from tests.mornings import exact_method as exact_method

MARKUP, FORMULA = '</script><img src="x">', "{=1+1}"


def briefing_of(data, request=None):
    study = Study(data, limit=1300)
    scenarios = [Scenario(name=MARKUP, temperature=20), Scenario(name=FORMULA, growth=5)]
    return Briefing(study, [study.outlook(replace(EXACT, name="=A1"), request)], scenarios)


@pytest.fixture
def briefing():
    data = replace(morning(town(60), 50), name=MARKUP, timezone="Europe/Paris", synthetic=True)
    return briefing_of(replace(data, factors={MARKUP: data.factors["temperature"]}))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


def test_the_report_stands_alone_and_users_text_stays_text(briefing):
    page = Page(html_report(briefing))
    assert not page.links
    assert "img" not in page.tags
    assert page.tags.count("figure") == 9
    for text in (MARKUP, briefing.study.data.digest, "weather_error", "The data are synthetic."):
        assert text in page.texts


@pytest.mark.parametrize(("minutes", "horizon"), [(1440, "3d"), (60, "1step")])
def test_the_report_copes_with_daily_data_and_a_single_step(minutes, horizon):
    data = morning(town(60, minutes), 50, weather_days=2)
    assert Page(html_report(briefing_of(data, Request(horizon=horizon)))).tags.count("figure") == 9


def test_the_workbook_holds_the_numbers_and_no_formula(briefing):
    content = workbook(briefing)
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None, engine="calamine")
    forecast = sheets["Forecast"]
    np.testing.assert_allclose(forecast.forecast[:24], briefing.outlooks[0].forecast)
    assert forecast.timestamp[0] == pd.Timestamp("2021-04-20")
    assert list(sheets["Scenarios"].scenario) == ["Base", MARKUP, FORMULA]
    assert sheets["Scenarios"]["peak change"][2] == pytest.approx(
        0.05 * forecast.forecast[:24].max()
    )
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"</f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("rows", [0, 2])
@pytest.mark.parametrize("kind", [object, str, "datetime64[s]", float])
def test_a_sheet_takes_a_column_without_values(kind, rows):
    table = pd.DataFrame({"step": range(rows), "blank": pd.Series([None] * rows, dtype=kind)})
    back = pd.read_excel(io.BytesIO(to_xlsx({"Table": table})), engine="calamine")
    assert list(back) == ["step", "blank"]
    assert back["step"].tolist() == list(range(rows))
    assert back["blank"].isna().all()
