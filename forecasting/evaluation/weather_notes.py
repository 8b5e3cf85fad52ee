"""Which weather a backtest gave the methods."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from forecasting.data.dataset import WEATHER_KINDS, Dataset
from forecasting.data.foresight import archived, forecast_share, foresight
from forecasting.data.stations import weights_sentences
from forecasting.evaluation.plan import Plan

UNDERSTATES = "which makes errors look smaller than they will be"
MOST_ORIGINS = 400
NEARLY_ALL = 0.995


def weather_used(data: Dataset, plan: Plan) -> str:
    """In a sentence or two, whether it was forecast or observed."""
    observed, forecast, share = _as_given(data, plan)
    observed, forecast = (
        [name for name in names if data.factors[name].kind in WEATHER_KINDS]
        for names in (observed, forecast)
    )
    if not (observed or forecast):
        return (
            "Loadscope's methods were given no weather, forecast or observed, for the days ahead."
        )
    if not forecast:
        return f"The weather was observed, not forecast, {UNDERSTATES}."
    if observed or share < NEARLY_ALL:
        return f"The weather was partly forecast and partly observed, {UNDERSTATES}."
    return "The weather was as it had been forecast at the time, as it will be in use."


def weather_notes(data: Dataset, plan: Plan) -> Iterator[str]:
    """`data` are as the methods saw them."""
    observed, forecast, share = _as_given(data, plan)
    origins, horizon = _origins(data, plan), plan.schedule(data).horizon
    if forecast:
        yield f"The methods saw {', '.join(forecast)} as forecast by each origin."
        if share < NEARLY_ALL:
            rest = f"the {1 - share:.0%} that had no forecast"
            yield f"Observations stood in for {rest}, {UNDERSTATES}."
        unknown = [foresight(data, forecast[0], at, at + horizon).values for at in origins]
        if missing := sum(np.isnan(values[-horizon:]).sum() for values in unknown):
            part = missing / horizon / len(origins)
            yield f"No forecast covered {part:.1%} of the steps; earlier days filled them."
    if observed:
        yield f"Observed values stood in for forecasts of {', '.join(observed)}, {UNDERSTATES}."
    tested = plan.test_steps(data)
    for name in (name for name in observed if name in data.cleaned_factors):
        if filled := int((~data.cleaned_factors[name].trusted[tested]).sum()):
            yield f"{filled} missing values of {name} were filled from earlier days."
    yield from weights_sentences(data)


def _as_given(data: Dataset, plan: Plan) -> tuple[list[str], list[str], float]:
    """The known-ahead factors that were observed, those that were forecast, and for what share."""
    forecast, horizon = archived(data), plan.schedule(data).horizon
    observed = [name for name, f in data.factors.items() if f.known_ahead and name not in forecast]
    share = float(np.mean([forecast_share(data, at, horizon) for at in _origins(data, plan)]))
    return (observed, forecast, share) if share else ([*observed, *forecast], [], share)


def _origins(data: Dataset, plan: Plan) -> range:
    origins = plan.origins(data)
    return origins[:: ceil(len(origins) / MOST_ORIGINS)]
