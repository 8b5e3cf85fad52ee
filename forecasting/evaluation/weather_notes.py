"""Which weather a backtest gave the methods."""

from collections.abc import Iterator

import numpy as np

from forecasting.data.dataset import Dataset
from forecasting.data.foresight import archived, forecast_share, foresight
from forecasting.data.stations import weights_sentences
from forecasting.evaluation.plan import Plan

FLATTERS = "which makes errors look smaller than they will be"
MOST_ORIGINS = 400


def weather_notes(data: Dataset, plan: Plan) -> Iterator[str]:
    """`data` are as the methods saw them."""
    forecast, days = archived(data), plan.test_days(data)
    observed = [name for name, f in data.factors.items() if f.known_ahead and name not in forecast]
    origins, horizon = plan.origins(data), plan.schedule(data).horizon
    origins = origins[:: -(-len(origins) // MOST_ORIGINS)]
    share = np.mean([forecast_share(data, origin, horizon) for origin in origins])
    if not share:
        observed, forecast = [*observed, *forecast], []
    if forecast:
        yield f"The methods saw {', '.join(forecast)} as forecast by each origin."
        if share < 0.995:
            yield f"Observations stood in for the {1 - share:.0%} that had no forecast, {FLATTERS}."
        unknown = [foresight(data, forecast[0], at, at + horizon).values for at in origins]
        if missing := sum(np.isnan(values[-horizon:]).sum() for values in unknown):
            part = missing / horizon / len(origins)
            yield f"No forecast covered {part:.1%} of the steps; earlier days filled them."
    if observed:
        yield f"Observed values stood in for forecasts of {', '.join(observed)}, {FLATTERS}."
    tested = slice(days.start * data.slots, days.stop * data.slots)
    for name in (name for name in observed if name in data.cleaned_factors):
        if filled := int((~data.cleaned_factors[name].trusted[tested]).sum()):
            yield f"{filled} missing values of {name} were filled from earlier days."
    yield from weights_sentences(data)
