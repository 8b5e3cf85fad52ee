"""The controls that pages are made of."""

from forecasting.dashboard.widgets.controls import (
    choice,
    choices,
    day,
    number,
    popover_form,
    reset,
    send_on_release,
    slider,
    steps,
    tabs,
    text,
    toggle,
)
from forecasting.dashboard.widgets.days import window
from forecasting.dashboard.widgets.forms import settings
from forecasting.dashboard.widgets.mirror import mirror
from forecasting.dashboard.widgets.variants import LONGEST_NAME, save_variant, use_in_forecast

__all__ = [
    "LONGEST_NAME", "choice", "choices", "day", "mirror", "number", "popover_form", "reset",
    "save_variant", "send_on_release", "settings", "slider", "steps", "tabs", "text", "toggle",
    "use_in_forecast", "window",
]  # fmt: skip
