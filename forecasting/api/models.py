"""The methods that there are, and making one's own."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from forecasting.core.notices import warn
from forecasting.methods.pipeline.method import Pipeline
from forecasting.methods.registry import METHODS, Methods, choose, plug_in_failures


def methods(names: Methods | None = None) -> pd.DataFrame:
    """Every method, plug-ins included, or the settings of some.

    Parameters
    ----------
    names
        Methods whose settings to list, in any form that `backtest` takes. Each row is then headed
        by the setting's path, as `settings` takes it.

    Examples
    --------
    >>> forecasting.methods().loc["last-week", "summary"]
    'Repeats the same time a week ago.'
    >>> forecasting.methods("knn").loc["knn.learner.neighbours", "allowed"]
    '1 to 50'
    """
    warn(plug_in_failures())
    if names is None:
        rows = [(n, e.family, e.summary, e.method.missing_extra()) for n, e in METHODS.items()]
        columns = ["method", "family", "summary", "install"]
        return pd.DataFrame(rows, columns=columns).set_index("method")
    controls = (c for variant in choose(names) for c in variant.method.controls(f"{variant.name}."))
    settings = [asdict(control) | {"allowed": control.allowed} for control in controls]
    return pd.DataFrame(settings, columns=["path", "value", "allowed", "help"]).set_index("path")


def pipeline(learner: Any, settings: Mapping[str, Any] | None = None) -> Pipeline:
    """A method that puts any of the stages in front of a learner, and tunes it with any optimiser.

    Parameters
    ----------
    learner
        A learner's name, such as "forest", a scikit-learn regressor, or a `regressor` with its
        search space.
    settings
        The pipeline's settings by dotted path: "decompose", "cluster", "reduce", "optimizer",
        "budget", "window" and "refit", and those inside them. A part is a name or an object.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> mine = forecasting.pipeline(Ridge(), {"reduce": "pca", "reduce.share": 0.99})
    >>> result = forecasting.backtest(forecasting.load_sample("victoria"), {"mine": mine}, days=2)
    >>> list(result.leaderboard.index)
    ['mine']
    """
    return Pipeline().changed({"learner": learner, **(settings or {})})
