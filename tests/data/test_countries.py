from datetime import date

import pytest

from forecasting.core.errors import SettingError
from forecasting.data.countries import calendar_of, not_covered, place_named


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Canada", "CA"), ("united kingdom", "GB"), ("UK", "GB"), ("au-vic", "AU-VIC"),
        ("Ontario", "CA-ON"), ("Canada, Ontario", "CA-ON"), ("Scotland, UK", "GB-SCT"),
        ("CH-Zürich", "CH-ZH"), ("Guinea-Bissau", "GW"), ("Baden-Württemberg", "DE-BW"),
    ],
)  # fmt: skip
def test_places_by_code_or_by_name(text, code):
    assert str(place_named(text)) == code


@pytest.mark.parametrize(("text", "hint"), [("Cananda", r"CA \(Canada\)"), ("GB-XX", "Scotland")])
def test_an_unknown_place_gets_a_hint(text, hint):
    with pytest.raises(SettingError, match=hint):
        place_named(text)


@pytest.mark.parametrize(
    ("code", "day"),
    [
        ("GB", date(2025, 4, 21)),  # Easter Monday
        ("GB", date(2025, 8, 25)),  # the late summer bank holiday
        ("CA", date(2025, 10, 13)),  # Thanksgiving
        ("CH", date(2025, 4, 18)),  # Good Friday
        ("SE", date(2025, 6, 20)),  # Midsummer Eve
        ("SE", date(2025, 12, 24)),
        ("JP", date(2025, 1, 2)),
    ],
)
def test_days_that_are_off_in_fact(code, day):
    assert day in calendar_of(place_named(code), range(2025, 2026)).holidays


@pytest.mark.parametrize(
    ("code", "years", "said"),
    [
        ("GB", (2024, 2025), "Scotland (GB-SCT)"),
        ("AE", (2050, 2050), "are estimates"),
        ("AE", (2021, 2023), "weekend of AE changed"),
        ("CN", (2024, 2060), "none are known after"),
        ("ES-MD", (2005, 2010), "known for 2005, 2006, 2007"),
    ],
)
def test_what_is_not_covered_is_said(code, years, said):
    gaps = not_covered(place_named(code), date(years[0], 1, 1), date(years[1], 12, 31))
    assert said in " ".join(gaps)


@pytest.mark.parametrize("code", ["GB-ENG", "SE", "CN", "AU-VIC"])
def test_a_complete_list_needs_no_word(code):
    assert not list(not_covered(place_named(code), date(2014, 1, 1), date(2015, 1, 31)))
