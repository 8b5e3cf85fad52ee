from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.archive import as_of
from forecasting.data.feeds import server
from forecasting.data.feeds.locations import locate
from forecasting.data.feeds.server import Server
from forecasting.data.foresight import with_todays_files
from forecasting.study import feed
from tests.study.steps import of_files, reopened
from tests.weather_service import PER_LEAD_DAY, hours_of, load_table, service, truth  # noqa: F401

TEMPERATURE = "temperature (Austin)"
TODAY = "2025-04-10"  # the clocks changed on 9 March in Texas, and on 6 April in Adelaide


@pytest.fixture(autouse=True)
def clock(service, monkeypatch):  # noqa: F811
    service.now = lambda: datetime(2025, 4, 10, 11, tzinfo=UTC)
    monkeypatch.setattr(feed, "_now", lambda: service.now())
    return service


def fed(*places, table=None, **options):
    study = of_files(load_table(until=TODAY) if table is None else table, **options)
    return feed.fetch_into(study, places or ["Austin"])[0]


def assert_on_its_clock(data, column=TEMPERATURE, variable="temperature_2m", later=0):
    steps = data.end + 8 * data.slots
    hours = hours_of(data.timestamps[:steps], data.timezone) + later
    between = np.interp(
        hours, whole := np.arange(hours[0] // 1, hours[-1] + 1), truth(variable, whole)
    )
    lived = data.timestamps[:steps].tz_localize(data.timezone, np.ones(steps, bool), "NaT").notna()
    np.testing.assert_allclose(
        data.factors[column].values[:steps][lived], between[lived], atol=1e-6
    )


@pytest.mark.parametrize(
    ("town", "zone", "country", "step"),
    [
        ("Austin", "America/Chicago", "US", "15min"),
        ("Adelaide", "Australia/Adelaide", "AU-SA", "h"),
    ],
)
def test_a_place_gives_zone_holidays_and_weather_on_the_local_clock(town, zone, country, step):
    data = fed(town, table=load_table(until=TODAY, zone=zone, step=step)).data
    assert (data.timezone, data.calendar.country) == (zone, country)
    assert_on_its_clock(data, f"temperature ({town})")
    assert_on_its_clock(data, f"solar radiation ({town})", "shortwave_radiation", later=1)


def test_what_the_user_said_is_not_overruled():
    data = fed(timezone="America/Denver", country="MX").data
    assert (data.timezone, data.calendar.country) == ("America/Denver", "MX")


def test_a_past_forecast_holds_the_freshest_run_that_was_certainly_out():
    data = fed(table=load_table(until=TODAY, step="30min")).data
    issue = next(i for i in data.archives[TEMPERATURE] if i.at == datetime(2025, 3, 20))
    hours = hours_of([issue.at], data.timezone)[0] + np.arange(163)
    lead_days = (issue.values[::2] - truth("temperature_2m", hours)) / PER_LEAD_DAY
    np.testing.assert_allclose(lead_days, np.repeat(range(1, 8), [19] + [24] * 6))


def test_weather_fetched_long_after_the_load_ends_serves_the_outlook_but_no_backtest():
    data = fed(table=load_table(until="2025-04-05")).data
    hours = hours_of(data.timestamps[data.end :][:12], data.timezone)
    observed = truth("temperature_2m", hours)

    def seen(data):
        origin = data.time(data.end)
        return as_of(data.archives[TEMPERATURE], origin, origin, 12, data.step)

    np.testing.assert_allclose(seen(with_todays_files(data, data.end)), observed)
    np.testing.assert_allclose(seen(data), observed + PER_LEAD_DAY)


def test_only_places_and_dates_are_sent_and_later_mornings_ask_only_for_what_is_new(clock):
    study = reopened(fed())
    assert {name for _, query, _ in clock.asked for name in query} == {
        "name", "count", "latitude", "longitude", "hourly", "timezone", "timeformat",
        "start_date", "end_date", "past_days", "forecast_days",
    }  # fmt: skip
    clock.asked.clear()
    assert feed.fetch(study).added_to(study) is study
    assert [kind for kind, *_ in clock.asked] == ["forecast"]

    clock.asked.clear()
    clock.now = lambda: datetime(2025, 4, 11, 11, tzinfo=UTC)
    study = study.with_rows(load_table(1, "2025-04-11"))[0]
    study = feed.fetch(study).added_to(study)
    spans = [(kind, query.get("start_date")) for kind, query, _ in clock.asked]
    assert spans == [("forecast", None), ("history", "2025-04-09")]
    assert_on_its_clock(study.data)


def test_the_weather_follows_a_later_change_of_zone_step_or_columns_with_no_fetch(clock):
    study = reopened(fed())
    clock.asked.clear()
    assert_on_its_clock(study.read_with({"timezone": "America/New_York"}).data)
    daily = study.read_with({"step": 1440}).data
    hourly = study.data.factors[TEMPERATURE].values[: 60 * 24].reshape(60, 24)
    np.testing.assert_allclose(daily.factors[TEMPERATURE].values[:60], hourly.mean(axis=1))
    changed = study.read_with({"ignore": ["humidity (Austin)"], "known": [TEMPERATURE]})
    assert not clock.asked
    for data in changed.data, feed.fetch(changed).added_to(changed).data:
        assert "humidity (Austin)" not in data.factors
        assert [name for name, f in data.factors.items() if f.known_ahead] == [TEMPERATURE]
    assert not feed.fetch_into(changed, ["none"])[0].read_with({"step": 120}).data.factors


def test_places_come_and_go_and_leave_the_users_own_columns_alone(clock):
    table = load_table(until=TODAY).assign(**{TEMPERATURE: lambda t: t.load_mw / 50})
    study = fed("Austin", "austin, TX", table=table)
    np.testing.assert_allclose(study.data.factors[TEMPERATURE].values[:99], table[TEMPERATURE][:99])
    clock.asked.clear()
    study = feed.fetch_into(study, ["Austin, Texas, US", "Paris"])[0]
    assert [place.label for place in study.places] == ["Austin, Texas, US", "Paris, Texas, US"]
    assert [q["latitude"] for kind, q, _ in clock.asked if kind == "history"] == ["33.66"]
    study = reopened(feed.fetch_into(study, ["none"])[0])
    assert (study.places, list(study.data.factors)) == ((), [TEMPERATURE])


def test_nulls_stay_gaps_and_recent_ones_are_asked_for_again(clock):
    late = pd.Timestamp("2025-04-07").timestamp() / 3600
    clock.is_null = lambda name, hours: ("wind" in name) | ("day1" in name) | (hours == late)
    study = fed()
    assert "wind speed (Austin)" not in study.data.factors
    values = study.data.factors[TEMPERATURE].values
    assert np.isnan(values[: study.data.end]).sum() == 1
    clock.is_null = lambda name, hours: hours < 0
    assert_on_its_clock(feed.fetch(study).added_to(study).data)


def test_what_came_before_a_refusal_is_kept_and_the_rest_comes_later(clock):
    study = of_files(load_table(400, TODAY))
    clock.fault = lambda kind: 429 if len(clock.asked) == 4 else None
    fetched = feed.fetch(study, ["Austin"])
    assert "try again in a minute" in fetched.failure
    study = fetched.added_to(study)
    data = feed.fetch(study).added_to(study).data
    assert_on_its_clock(data)
    assert data.archives[TEMPERATURE][0].at < datetime(2025, 4, 10) - timedelta(365)


def test_a_broken_answer_is_tried_once_more(clock):
    clock.fault = lambda kind: "broken" if len(clock.asked) % 2 else None
    assert_on_its_clock(fed().data)


def test_a_plan_without_past_forecasts_still_gives_the_weather(clock):
    clock.fault = lambda kind: 403 if kind == "past forecasts" else None
    study, notes = feed.fetch_into(of_files(load_table(until=TODAY)), ["30.27,-97.74"])
    assert "your plan" in notes[-1]
    assert_on_its_clock(study.data, "temperature (30.27N 97.74W)")


@pytest.mark.parametrize("typed", ["Atlantis", "Paris, Japan", "97.74,30", "30,27, 97,74", " "])
def test_a_place_that_is_not_there_is_refused(typed):
    with pytest.raises(SettingError):
        locate(typed, Server.configured())


def test_the_usual_addresses():
    assert [Server().address(name) for name in server.HOSTS_AND_PATHS] == [
        "https://api.open-meteo.com/v1/forecast",
        "https://archive-api.open-meteo.com/v1/archive",
        "https://previous-runs-api.open-meteo.com/v1/forecast",
        "https://geocoding-api.open-meteo.com/v1/search",
    ]
    assert Server(key="k").address("forecast") == "https://customer-api.open-meteo.com/v1/forecast"


def test_a_study_fetches_its_weather_from_python():
    study = of_files(load_table(until=TODAY)).with_fetched_weather("Austin")
    assert [place.name for place in study.places] == ["Austin"]
    assert_on_its_clock(study.data)
