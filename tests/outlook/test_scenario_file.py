import re
from datetime import date

import pytest

from forecasting.core.errors import SettingError
from forecasting.outlook.scenario import DemandResponse, Scenario
from forecasting.outlook.scenario_file import parse_scenarios, read_scenarios, scenario_text

CLEAN = """[Heat wave]
temperature = 3
demand_response.size = 300
demand_response.hours = 16:00-19:00

[=Muggy <b>]
shift.Rel. humidity = -10
weather_from = 2014-01-16
day = holiday
growth = 2
edit.17:30-19 = 50
"""
AS_TYPED = """\ufeff# Monday's cases\r
[ Heat wave ]   # the worst\r
  Temperature=+3 °C\r
    Demand response = 300\r
demand-response.hours = "16:00-19:00"  # three hours\r
[=Muggy <b>]\r
Shift.Rel. humidity = −10\r
weather from = 2014-01-16\r
day = Holiday\r
growth = 2 %\r
edit.17:30-19 = 50"""
EXPECTED = (
    Scenario(
        name="Heat wave",
        temperature=3,
        demand_response=DemandResponse(size=300, hours="16:00-19:00"),
    ),
    Scenario(
        name="=Muggy <b>",
        shift={"Rel. humidity": -10},
        weather_from=date(2014, 1, 16),
        day="holiday",
        growth=2,
        edit={"17:30-19": 50},
    ),
)


@pytest.mark.parametrize("text", [CLEAN, AS_TYPED, scenario_text(EXPECTED)])
def test_a_file_as_typed_or_as_written_reads_like_a_clean_one(text):
    assert parse_scenarios(text.encode(), "cases.ini") == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no scenario"),
        ("temperature = 3", "line 1: cannot read 'temperature = 3'"),
        ("[A]\n\nhotter", "line 3: cannot read 'hotter'"),
        ("[A]\n[A]", "line 2: 'A' is given twice"),
        ("[A]\ngrowth = 1\ngrowth = 2", "line 3: 'growth' is given twice"),
        ("[A]\ngrowth = 1\nGrowth = 2", "'Growth' is given twice"),
        ("[A]\ntemprature = 3", "[A]: There is no setting 'temprature'"),
        ("[A]\ntemperature = 5 F", "'temperature' cannot be 5 F"),
        ("[A]\ntemperature = 2,5", "'temperature' cannot be 2,5"),
        ("[A]\ntemperature = 38", "less than or equal to 20"),
        ("[A]\ngrowth = nan", "'growth' cannot be nan"),
        ("[A]\nev.hours = evening", "as in 16-19"),
        ("[A]\nhours = 9-9", "the whole day is 0-24"),
        ("[A]\nshift = 3", "as in shift.humidity = 2"),
        ("[A]\nscale.wind = lots", "'scale.wind' cannot be lots"),
        ("[A]\nedit.noon = 3", "as in 16-19"),
        ("[A]\nweather_from = 01/02/2014", "'weather_from' cannot be 01/02/2014"),
        ("[A]\nweather_from = 0", "'weather_from' cannot be 0"),
        ("[Base]", "the forecast without one"),
        ("[A]\n" + "#" * 200_000, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(SettingError, match=rf"^cases\.ini.*{re.escape(message)}"):
        parse_scenarios(text.encode(), "cases.ini")


def test_a_missing_file_and_another_encoding(tmp_path):
    with pytest.raises(SettingError, match="Cannot read"):
        read_scenarios(tmp_path / "none.ini")
    with pytest.raises(SettingError, match="Save it as UTF-8"):
        parse_scenarios("[Été]".encode("cp1252"), "cases.ini")
