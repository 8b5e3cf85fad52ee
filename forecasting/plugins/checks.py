"""The checks that every method must pass: Loadscope's own, and a plug-in's."""

import json
import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from loky.backend.reduction import dumps

from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.dataset import Dataset
from forecasting.data.made_up import town
from forecasting.methods.contract import Context, Method
from forecasting.methods.pipeline.decompose import Decomposer
from forecasting.methods.registry import Choice, Variant, choose
from forecasting.methods.run import Run, run_method
from forecasting.methods.schedule import schedule_for
from forecasting.optimizers.base import Optimizer
from forecasting.plugins.leaks import TRIALS, assert_blind_to_the_future, more_days

HOST = "knn"  # the quick pipeline in which a decomposition or an optimiser is checked
MOST_ERROR = 1.5  # of the load's standard deviation; a flat line does better

type Checks = Mapping[str, Callable[[], None]]


def check_leaks(
    method: Choice, settings: Mapping[str, Any] | None = None, *, progress: Progress | bool = True
) -> None:
    """Raise AssertionError if a forecast or its band depends on anything after its origin.

    It scrambles made-up data after an origin, and demands the same forecast. It does so with an
    issue time, horizons under and over a day, a lost day and a year of history.

    Parameters
    ----------
    method
        A method's name, a `Method`, a scikit-learn regressor, or a `Learner`, `Decomposer` or
        `Optimizer`, which is checked inside a pipeline.
    settings
        Changes to the method, as in `{"learner.trees": 10}`, such as make it quicker.
    progress
        Whether to show a bar in a notebook or a terminal, or a function to call in its place.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> forecasting.check_leaks(Ridge())
    """
    _run(_leak_checks(_variant(method, settings)), progress)


def check_method(
    method: Choice, settings: Mapping[str, Any] | None = None, *, progress: Progress | bool = True
) -> None:
    """Raise AssertionError if a method breaks the contract. This includes `check_leaks`.

    It must forecast a net load without weather, and a constant load at the longest and the
    shortest horizon. Its model must survive pickling, and its findings must fit JSON.

    Parameters
    ----------
    method, settings, progress
        As for `check_leaks`.

    Examples
    --------
    >>> forecasting.check_method("last-week")
    """
    variant = _variant(method, settings)
    checks = {
        "net load without weather": partial(assert_copes_with_net_load, variant.method),
        "a constant load, a week ahead": partial(assert_keeps_constant, variant.method, 1440, "7d"),
        "a constant load, one step": partial(assert_keeps_constant, variant.method, 360, "1step"),
    }
    _run({**checks, **_leak_checks(variant)}, progress)


def assert_copes_with_net_load(method: Method) -> None:
    days = 28 + more_days(method)
    data = town(days + 1, 120, weather=False, offset=-1000)
    run = _run_at(method, data, days * data.slots, "24h")
    low, high = run.quantiles()
    error = np.abs(run.forecast - data.load[-data.slots :]).mean() / data.load.std()
    if not error < MOST_ERROR:
        raise AssertionError(f"Its error is {error:.1f} times the load's standard deviation.")
    if not ((low <= run.forecast) & (run.forecast <= high)).all():
        raise AssertionError("The forecast lies outside its band.")
    with _demanding("The model must survive pickling"):
        copy = pickle.loads(dumps(run.model))  # as it travels between processes
    np.testing.assert_array_equal(copy.predict(run.view), run.forecast, "`predict` must repeat.")
    with _demanding("`findings` and `tuned` must fit JSON"):
        json.dumps([run.model.findings, run.model.tuned])


def assert_keeps_constant(method: Method, minutes: int, horizon: str) -> None:
    data = town(28 + more_days(method), minutes)
    data = replace(data, load=np.full_like(data.load, 7.0))
    run = _run_at(method, data, len(data.load), horizon)
    expected = np.full(run.view.horizon, 7.0)
    # The model's own answer, since the run would hold any forecast to this load.
    np.testing.assert_allclose(run.model.predict(run.view), expected, rtol=0.02, strict=True)


def _variant(method: Choice, settings: Mapping[str, Any] | None) -> Variant:
    changes = dict(settings or {})
    if isinstance(method, Decomposer):
        method, changes = HOST, {"decompose": method} | changes
    elif isinstance(method, Optimizer):
        method, changes = HOST, {"optimizer": method, "budget": 2 * method.population} | changes
    variant, *more = choose([method])
    if more:
        raise SettingError("Name one method to check.")
    return choose(variant, {f"{variant.name}.{path}": v for path, v in changes.items()})[0]


def _leak_checks(variant: Variant) -> Checks:
    return {
        f"no leak with {name}": partial(assert_blind_to_the_future, variant, trial)
        for name, trial in TRIALS.items()
    }


def _run(checks: Checks, progress: Progress | bool) -> None:
    with progress_bar("Checking", progress) as bar:
        for done, (name, check) in enumerate(checks.items()):
            bar(done / len(checks), name)
            try:
                check()
            except Exception as error:
                raise AssertionError(f"The check '{name}' failed. {error}") from error


def _run_at(method: Method, data: Dataset, origin: int, horizon: str) -> Run:
    (run,) = run_method(
        method, data, schedule_for(data.step, horizon, None), origin, origin, Context()
    )
    return run


@contextmanager
def _demanding(rule: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, pickle.PickleError) as error:
        raise AssertionError(f"{rule}: {error}") from error
