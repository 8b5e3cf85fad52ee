"""The analysis pages as functions. Their defaults are the pages' own."""

from datetime import date
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from forecasting.analysis import day_types, drivers
from forecasting.analysis import modes as load_modes
from forecasting.analysis import pca as components
from forecasting.analysis import vmd as variational
from forecasting.analysis.density_peaks import DensityPeaksSettings
from forecasting.analysis.factors import daily_factors
from forecasting.analysis.rfe import RfeSettings
from forecasting.analysis.subset import SubsetSettings
from forecasting.api.arguments import Source, Words, as_day, as_tuple
from forecasting.api.reading import read_one
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.dataset import Dataset
from forecasting.evaluation.plan import usual_first_test_day
from forecasting.notebook.analyses import (
    Clusters,
    FactorRanking,
    LoadModes,
    PrincipalComponents,
    SignalModes,
    Window,
)
from forecasting.study.study import Study

FEWEST_DAYS = 14  # where the data have them, a default window holds this many


def vmd(
    signal: Source | ArrayLike,
    modes: int = 5,
    alpha: float = 2000,
    *,
    tau: float = 0,
    groups: int = 3,
    days: int = 28,
    stop: date | str | None = None,
    tolerance: float = variational.TOLERANCE,
    iterations: int = variational.ITERATIONS,
) -> SignalModes:
    """Split the load, or any series, into a trend and a few waves by variational modes.

    Parameters
    ----------
    signal
        The data, as `read` takes them, or a plain series of numbers.
    modes
        K, the number of modes.
    alpha
        The bandwidth penalty: higher gives narrower modes.
    tau
        The dual ascent step. Above 0, the modes must sum to the signal.
    groups
        How many groups the load's modes are merged into.
    days, stop
        How many days of the load to take, and the last of them. By default they end before the
        days that a backtest would test. A plain series is taken whole.
    tolerance, iterations
        It stops when the modes change by less than this share, or after so many passes.

    Returns
    -------
    SignalModes
        With `.modes` (the slowest first), `.frequencies` in cycles a step, and `.residual`.
        `.to_frame()` has a column for each mode.

    Examples
    --------
    >>> found = forecasting.vmd(forecasting.load_sample("victoria"), modes=4, days=14)
    >>> found.modes.shape, round(48 * found.frequencies[1])
    ((4, 672), 1)
    """
    values: Any = signal
    options: dict[str, Any] = {"tau": tau, "tolerance": tolerance, "iterations": iterations}
    if not _is_source(signal):
        found = variational.vmd(values, modes, alpha, **options)
        index = (
            signal.index if isinstance(signal, pd.Series) else pd.RangeIndex(len(found.residual))
        )
        return SignalModes(**vars(found), index=index)
    changes = {"modes": modes, "alpha": alpha, "tau": tau, "groups": groups}
    settings, window = variational.VmdSettings().changed(changes), _window(values, days, stop)
    data, span = window.data, window.days
    found = variational.vmd(load_modes.window_load(data, span), modes, alpha, **options)
    times = data.times(span.start * data.slots, span.stop * data.slots).rename("timestamp")
    return LoadModes(**vars(found), index=times, window=window, settings=settings)


def clusters(
    source: Source,
    count: int = 0,
    *,
    cutoff: float = 0,
    kernel: str = "gaussian",
    members: str = "days, less their week",
    days: int = 365,
    stop: date | str | None = None,
) -> Clusters:
    """Find the kinds of day in the load, as peaks of density.

    Parameters
    ----------
    source
        The data: anything that `read` takes.
    count
        How many clusters. 0 counts them from the decision graph.
    cutoff
        The cut-off, as a percentile of the distances between pairs. 0 lets a bee colony choose.
    kernel
        "gaussian" weighs neighbours by distance, and "step" counts those within the cut-off.
    members
        What to cluster: "days, less their week", "days" or "Paper A's hourly rows".
    days, stop
        As for `vmd`.

    Returns
    -------
    Clusters
        `.to_frame()` gives each day's cluster.

    Examples
    --------
    >>> found = forecasting.clusters(forecasting.load_sample("victoria"), count=3)
    >>> found.to_frame().Cluster.nunique()
    3
    """
    changes = {"count": count, "cutoff": cutoff, "kernel": kernel}
    settings, window = DensityPeaksSettings().changed(changes), _window(source, days, stop)
    what = day_types.MemberSettings().changed({"members": members})
    gathered = day_types.gather(window.data, window.days, what)
    return Clusters(window, gathered, day_types.find_groups(gathered, settings), settings.kernel)


def pca(
    source: Source,
    share: float = 0.95,
    *,
    standardise: bool = True,
    without: Words = (),
    days: int = 365,
    stop: date | str | None = None,
) -> PrincipalComponents:
    """Compress the daily factors into a few principal components.

    Parameters
    ----------
    source
        The data: anything that `read` takes.
    share
        The share of the factors' variance that the kept components must reach.
    standardise
        Whether to give every factor unit variance first.
    without
        Factors to leave out.
    days, stop
        As for `vmd`.

    Returns
    -------
    PrincipalComponents
        With the `.loadings`. `.to_frame()` gives each day's scores on the kept components.

    Examples
    --------
    >>> found = forecasting.pca(forecasting.load_sample("victoria"), share=0.5)
    >>> list(found.to_frame())
    ['PC1', 'PC2']
    """
    settings = components.PcaSettings().changed({"share": share, "standardise": standardise})
    window, left_out = _window(source, days, stop), as_tuple(without)
    table = daily_factors(window.data, window.days, components.LAGS)
    kept = [name for name in table.names if name not in left_out]
    if not kept or set(left_out) - set(table.names):
        raise SettingError(f"Leave out some, and not all, of these: {'; '.join(table.names)}.")
    table = table.keep(kept)
    return PrincipalComponents(window, table, components.pca(table.values, settings), share)


def ranking(
    source: Source,
    estimator: str = "ridge",
    *,
    count: int = 0,
    lags: int = 2,
    beyond_calendar: bool = True,
    redundancy: float = 0.01,
    size: float = 0.01,
    days: int = 365,
    stop: date | str | None = None,
    progress: Progress | bool = True,
) -> FactorRanking:
    """Rank the factors by recursive feature elimination, beside Paper A's subset of them.

    Parameters
    ----------
    source
        The data: anything that `read` takes.
    estimator
        "ridge", "lasso" or "forest": the model whose weakest factor is dropped in each round.
    count
        How many factors to keep. 0 chooses by validation error.
    lags
        How many earlier days' loads are candidates.
    beyond_calendar
        Whether to first remove what the time and the kind of day explain.
    redundancy, size
        What the subset pays for correlation among its factors, and for keeping all of them.
    days, stop
        As for `vmd`.
    progress
        As for `backtest`.

    Returns
    -------
    FactorRanking
        `.to_frame()` has a row for each factor, the most useful first.

    Examples
    --------
    >>> table = forecasting.ranking(forecasting.load_sample("victoria"), count=2).to_frame()
    >>> int(table.RFE.sum())
    2
    """
    ranker = RfeSettings().changed({"estimator": estimator, "count": count})
    offered = drivers.CandidateSettings().changed(
        {"lags": lags, "beyond_calendar": beyond_calendar}
    )
    chooser = SubsetSettings().changed({"redundancy": redundancy, "size": size})
    window = _window(source, days, stop)
    table = drivers.candidates(window.data, window.days, offered)
    with progress_bar("Ranking", progress) as bar:
        ranked = drivers.rank(table, ranker.estimator, bar)
    return FactorRanking(window, drivers.find_drivers(table, ranked, ranker, chooser))


def _is_source(signal: object) -> bool:
    first = signal[0] if isinstance(signal, list) and signal else signal
    return isinstance(first, str | Path | pd.DataFrame | Dataset | Study)


def _window(source: Source, days: int, stop: date | str | None) -> Window:
    """Fewer days where the data start later."""
    data, last = read_one(source), as_day(stop)
    whole_days = max(data.end // data.slots, 1)
    end = max(usual_first_test_day(data), min(FEWEST_DAYS, whole_days))
    end = (last - data.first_day).days + 1 if last else end
    if not 1 <= end <= whole_days:
        raise SettingError(
            f"`stop` must lie from {data.first_day} to {data.dates[whole_days - 1]}."
        )
    if not (isinstance(days, Real) and days >= 1 and days % 1 == 0):
        raise SettingError(f"`days` must be a whole number, at least 1, and not {days!r}.")
    return Window(data, range(max(end - int(days), 0), end))
