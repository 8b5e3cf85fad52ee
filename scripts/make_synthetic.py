"""Write sample_data/synthetic.csv: `python -m scripts.make_synthetic`.

The load is a day type's shape scaled by GDP, plus heating, cooling and humidity, less rooftop
solar, plus noise. Wind has no effect, and the price follows the load.
"""

from datetime import date

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from forecasting.core.arrays import Array
from forecasting.data.calendar import Calendar
from forecasting.data.samples import PLANTED, SAMPLES

SEED = 2019
HOURS = pd.date_range("2019-01-01", "2023-01-07 23:00", freq="h")
LOAD_ENDS = "2023-01-01"  # the last week is a weather forecast
HOLIDAYS = ((1, 1), (3, 20), (5, 1), (5, 2), (6, 21), (10, 1), (10, 2), (11, 15))  # month, day

# MW every two hours from midnight, for each of PLANTED.day_types
OUTLINES = (
    (1650, 1500, 1500, 1850, 2500, 2600, 2400, 2400, 2450, 2700, 2500, 2000),
    (1650, 1500, 1400, 1450, 1900, 2600, 2850, 2600, 2000, 1750, 1800, 1800),
    (1650, 1480, 1400, 1380, 1450, 1650, 1780, 1750, 1850, 2250, 2350, 1950),
)
HEATING_BELOW, HEATING = 15, 16  # °C, MW per °C
COOLING_ABOVE, COOLING = 22, 34
HUMIDITY = 2.5  # MW per percentage point
ROOFTOP_SOLAR = 0.2  # MW per W/m²
NOISE = 18  # MW


def red_noise(rng: np.random.Generator, hours: float) -> Array:
    """Noise of unit variance that forgets itself over about this many hours."""
    memory = np.exp(-1 / hours)
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(len(HOURS)))


def day_shapes() -> Array:
    """The outlines by the hour, reduced to their mean and the planted periods."""
    waves = np.fft.rfft(OUTLINES, norm="forward")
    waves[:, len(PLANTED.periods) + 1 :] = 0
    return np.fft.irfft(waves, 24, norm="forward")


def weather(rng: np.random.Generator) -> dict[str, Array]:
    hour = HOURS.hour.to_numpy()
    year = 2 * np.pi * HOURS.day_of_year.to_numpy() / 365.25
    afternoon = np.cos(2 * np.pi * (hour - 15) / 24)
    cloud = 1 / (1 + np.exp(-1.5 * red_noise(rng, 20)))
    latitude, declination = np.radians(36), np.radians(-23.44) * np.cos(year + 0.17)
    sun = np.sin(latitude) * np.sin(declination)
    sun += np.cos(latitude) * np.cos(declination) * np.cos(2 * np.pi * (hour - 11.5) / 24)
    spells = pd.Series(red_noise(rng, 80)).ewm(span=8).mean().to_numpy()
    return {
        "temperature": 16 - 11 * np.cos(year - 0.35) + (5 - 2 * cloud) * afternoon + 3.5 * spells,
        "humidity": np.clip(52 + 16 * cloud - 9 * afternoon + 11 * red_noise(rng, 40), 8, 100),
        "wind_speed": 2.8 * np.hypot(red_noise(rng, 30), red_noise(rng, 30)),
        "solar_radiation": 1000 * np.maximum(sun, 0) * (1 - 0.75 * cloud),
    }


def synthetic() -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    table = pd.DataFrame({"timestamp": HOURS, "load": 0.0, **weather(rng)})
    quarter = pd.factorize(HOURS.to_period("Q"))[0]
    table["gdp"] = 100 * np.cumprod(1.011 + rng.normal(0, 0.005, quarter[-1] + 1))[quarter]

    dates = HOURS.to_numpy().astype("datetime64[D]")
    calendar = Calendar({date(year, *day): "" for year in set(HOURS.year) for day in HOLIDAYS})
    table["load"] = (
        day_shapes()[PLANTED.day_type(dates, calendar), HOURS.hour] * table["gdp"] / 100
        + HEATING * np.maximum(HEATING_BELOW - table["temperature"], 0)
        + COOLING * np.maximum(table["temperature"] - COOLING_ABOVE, 0)
        + HUMIDITY * (table["humidity"] - 60)
        - ROOFTOP_SOLAR * table["solar_radiation"]
        + NOISE * red_noise(rng, 3)
    )
    table["price"] = 45 * np.exp((table["load"] - 2200) / 1200 + 0.15 * red_noise(rng, 12))
    for copy, original in PLANTED.copies.items():
        noisy = table[original] + rng.normal(0, 0.1 * table[original].std(), len(HOURS))
        table[copy] = noisy.clip(table[original].min(), table[original].max())
    for name in PLANTED.noise:
        table[name] = rng.standard_normal(len(HOURS))
    table["holiday"] = calendar.is_holiday(dates).astype(int)
    table.loc[HOURS >= LOAD_ENDS, ["load", "price", "gdp"]] = np.nan
    whole = ["humidity", "humidity_copy", "solar_radiation"]
    decimals = dict.fromkeys(table.columns.drop("timestamp"), 1) | dict.fromkeys(whole, 0)
    return table.round(decimals | dict.fromkeys(PLANTED.noise, 2)).astype(dict.fromkeys(whole, int))


if __name__ == "__main__":
    synthetic().to_csv(SAMPLES["synthetic"].path, index=False, date_format="%Y-%m-%d %H:%M")
