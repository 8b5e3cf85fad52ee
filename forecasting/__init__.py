"""Short-term electricity load forecasting. The public names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "read": "api.reading",
    "backtest": "api.backtests",
    "forecast": "api.forecasts",
    "decide": "api.decisions",
    "inspect": "api.reading",
    "study": "api.studies",
    "methods": "api.models",
    "pipeline": "api.models",
    "regressor": "learners.regressor",
    "check_leaks": "plugins.checks",
    "check_method": "plugins.checks",
    "paper": "api.papers",
    "AlertError": "core.errors",
    "fit": "api.forecasts",
    "latex": "reports.forecast.seeds",
    "vmd": "api.analyses",
    "clusters": "api.analyses",
    "pca": "api.analyses",
    "ranking": "api.analyses",
    "cluster": "api.servers",
    "load_sample": "data.samples",
    "Scenario": "outlook.scenario",
    "Study": "study.study",
    "LoadscopeError": "core.errors",
}
__all__ = [*_HOMES]

if TYPE_CHECKING:
    from forecasting.api.analyses import clusters as clusters
    from forecasting.api.analyses import pca as pca
    from forecasting.api.analyses import ranking as ranking
    from forecasting.api.analyses import vmd as vmd
    from forecasting.api.backtests import backtest as backtest
    from forecasting.api.decisions import decide as decide
    from forecasting.api.forecasts import fit as fit
    from forecasting.api.forecasts import forecast as forecast
    from forecasting.api.models import pipeline as pipeline
    from forecasting.api.papers import paper as paper
    from forecasting.api.reading import inspect as inspect
    from forecasting.api.reading import read as read
    from forecasting.api.servers import cluster as cluster
    from forecasting.core.errors import AlertError as AlertError
    from forecasting.core.errors import LoadscopeError as LoadscopeError
    from forecasting.data.samples import load_sample as load_sample
    from forecasting.learners.regressor import regressor as regressor
    from forecasting.outlook.scenario import Scenario as Scenario
    from forecasting.plugins.checks import check_leaks as check_leaks
    from forecasting.plugins.checks import check_method as check_method
    from forecasting.reports.forecast.seeds import latex as latex
    from forecasting.study.study import Study as Study


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'forecasting' has no attribute '{name}'")
    return getattr(import_module(f"forecasting.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
