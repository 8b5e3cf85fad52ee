from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.reports.forecast.wording import origin_sentence
from tests.forecast_weather import with_forecasts
from tests.made_up import town


def test_a_replay_says_which_weather_it_had():
    observed = town(50)
    request, method = Request(day=observed.time(45 * 24).date()), Variant("last-week", "last-week")
    for data, word in ((observed, "observed"), (with_forecasts(observed, 30), "forecast")):
        assert origin_sentence(outlook(data, method, request)).endswith(f"as it was {word}.")
