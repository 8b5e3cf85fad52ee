"""Short-term electricity load forecasting. The public names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "read": "api",
    "backtest": "api",
    "forecast": "api",
    "latex": "reports.forecast.seeds",
    "vmd": "analysis.vmd",
    "load_sample": "data.samples",
    "Scenario": "outlook.scenario",
    "Study": "study.study",
    "LoadscopeError": "core.errors",
}
__all__ = [
    "LoadscopeError",
    "Scenario",
    "Study",
    "backtest",
    "forecast",
    "latex",
    "load_sample",
    "read",
    "vmd",
]

if TYPE_CHECKING:
    from forecasting.analysis.vmd import vmd
    from forecasting.api import backtest, forecast, read
    from forecasting.core.errors import LoadscopeError
    from forecasting.data.samples import load_sample
    from forecasting.outlook.scenario import Scenario
    from forecasting.reports.forecast.seeds import latex
    from forecasting.study.study import Study


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'forecasting' has no attribute '{name}'")
    return getattr(import_module(f"forecasting.{_HOMES[name]}"), name)
