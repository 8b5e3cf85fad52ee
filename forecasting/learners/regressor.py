"""Any scikit-learn regressor as a learner."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from pydantic import InstanceOf, model_serializer

from forecasting.core.arrays import Array
from forecasting.core.errors import SettingError
from forecasting.core.settings import Control
from forecasting.learners.base import PLAIN, Examples, Fitted, Inputs, Learner, Resources
from forecasting.optimizers.space import Dimension, Space

# Left alone, LightGBM starts a thread for each core in every worker, and prints at every tree.
LIGHTGBM_DEFAULTS = {"n_jobs": 1, "verbose": -1}


@dataclass(frozen=True)
class Parameter(Dimension):
    """A regressor's parameter. With `choices`, it is searched by their position."""

    choices: tuple[Any, ...] = ()

    @classmethod
    def of(cls, name: str, values: object) -> Self:
        match values:
            case list([_, *_] as choices):
                return cls(name, 0, len(choices) - 1, integer=True, choices=tuple(choices))
            case tuple([Real() as low, Real() as high, *scale]) if scale in ([], ["log"]):
                whole = isinstance(low, Integral) and isinstance(high, Integral)
                number: Any = int if whole else float
                try:
                    return cls(name, number(low), number(high), log=bool(scale), integer=whole)
                except ValueError as error:
                    raise SettingError(str(error)) from None
        raise SettingError(
            f"Give '{name}' as (low, high), (low, high, 'log') or a list of choices, "
            f"not {values!r}."
        )

    def at(self, value: float) -> Any:
        if self.choices:
            return self.choices[int(value)]
        return int(value) if self.integer else float(value)

    def control(self, path: str, value: Any) -> Control | None:
        """None where the regressor's own value is outside what a control could show."""
        help = f"The regressor's {self.name}."
        if self.choices:
            labels = tuple(map(str, self.choices))
            return Control(path, help, str(value), labels) if str(value) in labels else None
        if not (isinstance(value, int | float) and self.low <= value <= self.high):
            return None
        return Control(path, help, self.at(value), low=self.low, high=self.high, log=self.log)

    def parsed(self, typed: Any) -> Any:
        """A value as it comes from a slider, a study or the shell."""
        if self.choices:
            by_label = {str(choice): choice for choice in self.choices}
            if str(typed) in by_label:
                return by_label[str(typed)]
            raise SettingError(f"'{self.name}' must be one of {', '.join(by_label)}, not {typed}.")
        try:
            number = float(typed)
        except TypeError, ValueError:
            number = float("nan")
        if not self.low <= number <= self.high or self.at(number) != number:
            allowed = f"{'a whole' if self.integer else 'a'} number from {self.low} to {self.high}"
            raise SettingError(f"'{self.name}' must be {allowed}, not {typed}.")
        return self.at(number)


class Regressor(Learner):
    """Its settings are the parameters of its search space. No others can be set by name."""

    kind: str
    estimator: Any
    parameters: tuple[InstanceOf[Parameter], ...] = ()

    @property
    def searched(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def searched_values(self) -> dict[str, Any]:
        values = self.estimator.get_params()
        plain = (bool, int, float, str)
        return {n: v if type(v := values[n]) in plain else str(v) for n in self.searched}

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        from sklearn.multioutput import MultiOutputRegressor
        from sklearn.utils import get_tags

        estimator, targets = _prepared(self.estimator, resources.seed), examples.targets
        if targets.shape[1] == 1:
            targets = targets[:, 0]
        elif not get_tags(estimator).target_tags.multi_output:
            estimator = MultiOutputRegressor(estimator)
        resources.progress(0, f"Fitting {self.kind}")
        estimator.fit(examples.inputs.table, targets)
        return FittedRegressor(estimator)

    def space(self, examples: Examples) -> Space:
        if not self.parameters:
            raise SettingError(
                f"An optimiser needs a search space for {self.kind}. Give one to "
                "forecasting.regressor, or set the optimizer to none."
            )
        return Space(self.parameters)

    def at(self, point: Array) -> Self:
        return self._set({p.name: p.at(x) for p, x in zip(self.parameters, point, strict=True)})

    def controls(self, prefix: str = "") -> Iterator[Control]:
        values = self.estimator.get_params()
        return filter(None, (p.control(prefix + p.name, values[p.name]) for p in self.parameters))

    def _with(self, path: str, value: Any) -> Self:
        for parameter in self.parameters:
            if parameter.name == path:
                return self._set({path: parameter.parsed(value)})
        raise SettingError(f"'{path}' is not in the search space. Set it on the regressor itself.")

    def _set(self, values: Mapping[str, Any]) -> Self:
        from sklearn import clone

        return self.model_copy(update={"estimator": clone(self.estimator).set_params(**values)})

    @property
    def digest(self) -> str:
        """Tells whether kept results still fit. The parameters may be code, or secret."""
        described = (type(self.estimator), self.estimator.get_params(), self.parameters)
        return hashlib.sha256(repr(described).encode()).hexdigest()[:16]

    @model_serializer
    def _identity(self) -> dict[str, str]:
        return {"kind": self.kind, "digest": self.digest}

    def __repr__(self) -> str:
        """A fleet's checkpoints go by this, and scikit-learn's own cuts a long one short."""
        return f"Regressor({self.kind}, searched={self.searched}, digest={self.digest})"


@dataclass(frozen=True, eq=False)
class FittedRegressor(Fitted):
    estimator: Any

    def predict(self, inputs: Inputs) -> Array:
        return self.estimator.predict(inputs.table).astype(float).reshape(len(inputs), -1)


def regressor(estimator: Any, space: Mapping[str, Sequence[Any]] | None = None) -> Regressor:
    """A scikit-learn regressor with the parameters that an optimiser may tune.

    Use it as a method, or as a pipeline's learner. A regressor with no search space needs no
    wrapping.

    Parameters
    ----------
    estimator
        Any regressor that follows scikit-learn's interface, LightGBM's and XGBoost's included.
        It is copied, and yours is never fitted. A `random_state` of None follows the run's seed.
    space
        For each parameter by name: `(low, high)`, `(low, high, "log")` or a list of choices.
        Two integers mean whole numbers.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> tunable = forecasting.regressor(Ridge(), {"alpha": (0.1, 1000.0, "log")})
    >>> data, tuning = forecasting.load_sample("victoria"), {"mine.optimizer": "pso"}
    >>> result = forecasting.backtest(data, {"mine": tunable}, settings=tuning, days=2)
    >>> 0.1 < result.results[0].findings["tuned"]["alpha"] <= 1000
    True
    """
    from sklearn import clone
    from sklearn.base import is_regressor

    if isinstance(estimator, type):
        raise SettingError(f"Give an instance, as in {estimator.__name__}(), and not the class.")
    kind = type(estimator).__name__
    if not (hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)):
        raise SettingError(
            f"This {kind} is not a scikit-learn regressor. A class of your own must inherit from "
            "RegressorMixin and BaseEstimator, in that order."
        )
    space, known = space or {}, estimator.get_params()
    if unknown := [name for name in space if name not in known]:
        raise SettingError(f"{kind} has no parameter '{unknown[0]}'. Try: {', '.join(known)}.")
    parameters = tuple(Parameter.of(name, values) for name, values in space.items())
    return Regressor(kind=kind, estimator=clone(estimator), parameters=parameters)


def as_learner(given: object) -> Learner:
    return given if isinstance(given, Learner) else regressor(given)


def _prepared(estimator: Any, seed: int) -> Any:
    """A copy to fit, in which it and every estimator inside it follow the run's seed."""
    from sklearn import clone

    estimator = clone(estimator)
    inner = (value for value in estimator.get_params().values() if hasattr(value, "get_params"))
    for each in (estimator, *inner):
        own = each.get_params(deep=False)
        usual = {"random_state": seed} if "random_state" in own else {}
        if type(each).__module__.startswith("lightgbm."):
            usual |= LIGHTGBM_DEFAULTS
        each.set_params(**{name: value for name, value in usual.items() if own.get(name) is None})
    return estimator
