"""The Python face. Keywords carry the names of the shell's options."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.progress import Tick, silent
from forecasting.data import reading
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import Backtest, rival_result, run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import BASELINE, DEFAULT, Variant, choose

COMPARED = (DEFAULT, BASELINE)


def read(source: Any, **options: Any) -> Dataset:
    """Read a path, a DataFrame, or a list of them. `options` are the file options."""
    if isinstance(source, Dataset):
        if options:
            raise SettingError(f"A Dataset is already read, so {', '.join(options)} cannot apply.")
        return source
    return reading.read(source, reading.ReadOptions(**options)).dataset


def backtest(
    source: Any,
    methods: str | Iterable[str | Variant] = COMPARED,
    *,
    days: int | None = None,
    start: date | str | None = None,
    stop: date | str | None = None,
    horizon: str = "24h",
    issue_time: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    score_rivals: bool = False,
    backend: str = "pool",
    tick: Tick = silent,
    **options: Any,
) -> Backtest:
    """Forecast each of the last `days` whole days, or `start` to `stop`, with each method.

    The result has `.leaderboard`, the long `.table`, and `.failures`.
    """
    variants, runner = choose(methods, settings), open_backend(backend)
    plan = Plan(days, _day(start), _day(stop), horizon, issue_time, seed)
    data = read(source, **options)
    result = run_backtest(data, plan, variants, runner, tick)
    published = [rival_result(data, plan, column) for column in data.rivals if score_rivals]
    return replace(result, results=[*result.results, *published])


def _day(day: date | str | None) -> date | None:
    try:
        return None if day is None else date.fromisoformat(str(day)[:10])
    except ValueError:
        raise SettingError(f"Give a day as in 2014-01-16, not '{day}'.") from None
