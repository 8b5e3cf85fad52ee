"""Write sample_data/fleet.csv: `python -m scripts.make_fleet`.

Eight feeders and their substation, in the synthetic city's summer. They share its weather and
part of their noise. One feeder is only weeks old, and one has not reported for two days.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.data.samples import FLEET_TOTAL, SAMPLES
from scripts.make_synthetic import HOURS, red_noise, weather

SEED = 2022
FIRST, LOAD_ENDS, LAST = "2022-03-28", "2022-07-19", "2022-07-21 23:00"
YOUNG, BORN = "New Estate", "2022-06-06"
SILENT, LAST_HEARD = "Waterworks", "2022-07-17"

# The load every three hours from midnight, as a share of a workday's highest; then on weekends.
HOMES = (
    (0.48, 0.42, 0.58, 0.66, 0.62, 0.68, 1.0, 0.82),
    (0.5, 0.43, 0.48, 0.72, 0.74, 0.74, 0.97, 0.8),
)
OFFICES = (
    (0.34, 0.33, 0.5, 0.95, 1.0, 0.96, 0.6, 0.4),
    (0.33, 0.32, 0.34, 0.42, 0.45, 0.44, 0.38, 0.34),
)
WORKS = (0.6, 0.6, 0.92, 1.0, 0.94, 0.98, 0.74, 0.62), (0.5, 0.5, 0.54, 0.56, 0.55, 0.54, 0.5, 0.5)
STEADY = (
    (0.8, 0.78, 0.88, 1.0, 0.98, 0.96, 0.94, 0.86),
    (0.8, 0.78, 0.84, 0.92, 0.92, 0.9, 0.9, 0.85),
)
# Shape, peak in MW, cooling for each °C above 22 as a share of that, and MW of rooftop solar.
FEEDERS = {
    "Old Town": (HOMES, 5.2, 0.030, 0.3),
    "Riverside": (HOMES, 3.8, 0.040, 0.2),
    "Sunny Hills": (HOMES, 3.0, 0.035, 1.4),
    "Business Park": (OFFICES, 6.0, 0.028, 0.5),
    "Harbour": (WORKS, 7.5, 0.004, 0.0),
    "Hospital": (STEADY, 2.2, 0.015, 0.0),
    SILENT: (STEADY, 1.1, 0.008, 0.0),
    YOUNG: (HOMES, 0.9, 0.035, 0.2),
}


def loads(rng: np.random.Generator, sky: Mapping[str, Array]) -> dict[str, Array]:
    common, made = red_noise(rng, 8), {}
    for name, (shapes, peak, cooling, solar) in FEEDERS.items():
        workday, weekend = (np.interp(HOURS.hour, range(0, 24, 3), s, period=24) for s in shapes)
        share = np.where(HOURS.day_of_week < 5, workday, weekend)
        share = share + cooling * np.maximum(sky["temperature"] - 22, 0)
        noise = 1 + 0.015 * common + 0.025 * red_noise(rng, 4)
        made[name] = (peak * share * noise - solar * sky["solar_radiation"] / 1000).round(3)
    return made


def fleet() -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    sky = weather(rng)
    table = pd.DataFrame(loads(rng, sky), HOURS.rename("timestamp"))
    table.loc[HOURS < BORN, YOUNG] = np.nan
    table[FLEET_TOTAL] = table.sum(axis=1).round(3)
    table.loc[HOURS >= LAST_HEARD, SILENT] = np.nan
    table[HOURS >= LOAD_ENDS] = np.nan
    table["temperature"] = sky["temperature"].round(1)
    table["solar_radiation"] = sky["solar_radiation"].round().astype(int)
    return table.loc[FIRST:LAST].reset_index()


if __name__ == "__main__":
    fleet().to_csv(SAMPLES["fleet"].path, index=False, date_format="%Y-%m-%d %H:%M")
