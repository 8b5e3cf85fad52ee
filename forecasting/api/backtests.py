"""Forecasting past days, and ranking the methods."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, Literal, overload

from forecasting.api import fleets
from forecasting.api.arguments import Source, Words, as_day, paths_in
from forecasting.api.decisions import check_report, with_incumbent, write_report
from forecasting.api.reading import read_one
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.files import write_atomically
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.clock import to_zone
from forecasting.evaluation.ablation import including
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.decision import Decision, Prices, incumbent_named
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import backtest_method
from forecasting.evaluation.seeds import SeededBacktest, run_seeds
from forecasting.fleet.backtest import FleetBacktest
from forecasting.methods.registry import BASELINE, DEFAULT, NAIVE, Methods, choose
from forecasting.reports.export.output_files import check_output, table_file, write_table

COMPARED = (DEFAULT, BASELINE)


@overload
def backtest(
    source: Source, methods: Methods | None = None, *, series: Literal["all"], **options: Any
) -> FleetBacktest: ...
@overload
def backtest(source: Source, methods: Methods | None = None, **options: Any) -> Backtest: ...
def backtest(
    source: Source,
    methods: Methods | None = None,
    *,
    days: int | None = None,
    start: date | str | None = None,
    stop: date | str | None = None,
    horizon: str = "24h",
    issue_time: str | None = None,
    seed: int = 0,
    weather: str | None = None,
    settings: Mapping[str, Any] | None = None,
    score_rivals: bool = False,
    ablate: str | None = None,
    seeds: int | None = None,
    total: str | None = None,
    place: Words = (),
    accept: Words = (),
    out: str | Path | None = None,
    latex: str | Path | None = None,
    incumbent: str | None = None,
    report: str | Path | None = None,
    title: str = "",
    over_price: float | None = None,
    under_price: float | None = None,
    currency: str = "",
    backend: str = "pool",
    progress: Progress | bool = True,
    **options: Any,
) -> Backtest | FleetBacktest:
    """Forecast past days with each method, from the data before them, and rank the methods.

    Parameters
    ----------
    source
        The data: anything that `read` takes.
    methods
        A name, a list of names, or a dict that gives your own names to methods. A method may be
        a scikit-learn regressor or a `pipeline`. By default, "auto" and "last-week".
    days
        How many whole days to forecast. By default, the last 14.
    start, stop
        The first and the last day to forecast, as in "2014-01-16".
    horizon
        How far each forecast reaches, from "1step" to "7d".
    issue_time
        The time of day at which each forecast's data end, as in "10:00".
    seed
        Results repeat with the same seed, on any back end.
    weather
        "forecast" or "observed". By default, as it was forecast, where there are issue times.
    settings
        Changes by dotted path, as in `{"rf.learner.trees": 100}`.
    score_rivals
        Whether to rank the forecasts that are published in the file too.
    ablate
        A method to run again with each of its parts removed.
    seeds
        Repeat every method with this many seeds. With `ablate`, the default is 5.
    total
        With `series="all"`: the series that is the sum of the others, or a name for their sum.
        The forecasts then add up.
    place, accept
        As for `read`.
    out
        Write every forecast here, as CSV, .xlsx or .parquet.
    latex
        Write the scores to this .tex file.
    incumbent
        The forecast in use, which is ranked too: a method, or part of a forecast column's name.
        The default method is then "auto" alone. With `report`, the default is "last-week".
    report, title, over_price, under_price, currency
        Write whether to replace the incumbent, as `decide` does.
    backend
        "serial", "pool", "pool:N", "local[N]" or "spark://HOST:PORT".
    progress
        Whether to show a bar in a notebook or a terminal, or a function to call in its place.
    **options
        File options, as for `read`.

    Returns
    -------
    Backtest
        With `.leaderboard`, the long `.table`, `.verdict`, `.notes`, `.failures` and `.plot()`.
        With `ablate` or `seeds` it has a `.summary` too. With `series="all"` it has the long
        `.table`, the ranked `.summary`, `.leaderboard`, `.failures`, and with `total` its `.gains`.

    Examples
    --------
    >>> data = forecasting.load_sample("victoria")
    >>> result = forecasting.backtest(data, ["last-week", "vanilla"], days=7)
    >>> list(result.leaderboard.index)
    ['vanilla', 'last-week']
    """
    check_outputs(paths_in(source), out, latex)
    check_report(report, title, paths_in(source), out)
    plan = Plan(days, as_day(start), as_day(stop), horizon, issue_time, seed, weather)
    if fleets.is_for_all(source, options, total):
        fleets.refuse(
            ablate=ablate,
            seeds=seeds,
            latex=latex,
            incumbent=incumbent,
            report=report,
            over_price=over_price,
            under_price=under_price,
        )
        variants = choose(DEFAULT if methods is None else methods, settings)
        return fleets.backtest(
            source,
            fleets.read_fleet(source, options, accept, place, total),
            plan,
            variants,
            score_rivals=score_rivals,
            out=out,
            backend=backend,
            progress=progress,
        )
    prices = Prices.given(over_price, under_price, currency)
    incumbent = BASELINE if report and incumbent is None else incumbent
    if prices and incumbent is None:
        raise SettingError("Prices are for a decision. Give --incumbent or --report too.")
    if ablate is not None:
        ablate, methods = including(ablate, methods or ())
    if methods is None:  # a single challenger makes a pair that was named beforehand
        methods = COMPARED if incumbent is None else DEFAULT
    variants = choose(methods, settings if incumbent is None else None)
    runner = open_backend(backend)
    if sum(variant.base not in NAIVE for variant in variants) > 1:
        runner.prepare(backtest_method.__module__)
    data = read_one(source, place=place, accept=accept, **options)
    if incumbent is not None:
        variants = choose(with_incumbent(variants, incumbent, data), settings)
        names = [variant.name for variant in variants]
        incumbent = incumbent_named(incumbent, data, plan, names)
        if names == [incumbent] and not (score_rivals or ablate):
            raise SettingError(f"Name a method to set against {incumbent}.")
    with progress_bar("Backtesting", progress) as bar:
        result = run_seeds(
            data,
            plan,
            variants,
            runner,
            bar,
            seeds=seeds,
            ablated=ablate,
            score_rivals=score_rivals,
        )
    if incumbent is not None:
        decision = Decision.of(result, incumbent, prices)
        write_report(decision, report, title, variants)
        result = decision.backtest
    if out:
        result.require_any()
        table = result.every_forecast if isinstance(result, SeededBacktest) else result.table
        write_table(out, to_zone(table, data.timezone))
    if latex:
        from forecasting.reports.forecast.seeds import latex as as_latex

        write_atomically(latex, as_latex(result.require_any()))
    return result


def check_outputs(
    inputs: list[str | Path], out: str | Path | None, latex: str | Path | None
) -> None:
    check_output(out and table_file(out), inputs)
    check_output(latex, inputs)
    if latex and Path(latex).suffix.lower() != ".tex":
        raise SettingError(f"--latex writes a .tex file, unlike {latex}.")
