"""Whether a backtest's best forecast should replace the one in use."""

from collections.abc import Sequence
from pathlib import Path

from forecasting.core.errors import SettingError
from forecasting.core.files import write_atomically
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.decision import Decision, Prices
from forecasting.methods.registry import BASELINE, METHODS, Methods, Variant, choose
from forecasting.reports.export.output_files import check_output


def decide(
    result: Backtest,
    incumbent: str = BASELINE,
    *,
    over_price: float | None = None,
    under_price: float | None = None,
    currency: str = "",
    report: str | Path | None = None,
    title: str = "",
) -> Decision:
    """Set the best of a backtest's forecasts against the one in use.

    Parameters
    ----------
    result
        What `backtest` returned. Each of its other forecasts is a candidate.
    incumbent
        The forecast in use: one of the result's methods, "last-week", or a forecast in the data,
        for which part of its column's name is enough.
    over_price, under_price
        The cost of a unit of energy, such as one MWh, that is forecast too high, and too low.
        With both, the decision goes by cost; with neither, by MAE.
    currency
        Shown beside amounts of money.
    report
        Write the decision here as one HTML file, to read offline or to print.
    title
        The report's heading.

    Returns
    -------
    Decision
        With `.verdict` ("switch", "keep", "unproven" or "untested") and `.challenger`. The gains
        `.accuracy`, in MAE, and `.saving`, in a year's cost, have a `.value` and an `.interval`.

    Examples
    --------
    >>> result = forecasting.backtest(forecasting.load_sample("victoria"), "vanilla", days=7)
    >>> decision = forecasting.decide(result, "last-week", over_price=12, under_price=20)
    >>> decision.challenger, decision.saving.value > 0
    ('vanilla', True)
    """
    check_report(report, title)
    decision = Decision.of(result, incumbent, Prices.given(over_price, under_price, currency))
    write_report(decision, report, title)
    return decision


def check_report(
    report: str | Path | None,
    title: str,
    inputs: Sequence[str | Path] = (),
    out: str | Path | None = None,
) -> None:
    check_output(report, inputs, beside=out and str(out))
    if report and Path(report).suffix.lower() in (".pdf", ".tex"):
        raise SettingError("A report is written as HTML. For a PDF, print that from a browser.")
    if title and not report:
        raise SettingError("A title is the heading of a report. Give --report too.")


def write_report(
    decision: Decision, path: str | Path | None, title: str, variants: Sequence[Variant] = ()
) -> None:
    if path:
        from forecasting.reports.export.decision import decision_report

        write_atomically(path, decision_report(decision, title, variants))


def with_incumbent(methods: Methods, incumbent: str, data: Dataset) -> list[Variant]:
    """The methods, and the incumbent too if it is a further registered one."""
    chosen = choose(methods)
    taken = {name.lower() for name in (*data.rivals, *(variant.name for variant in chosen))}
    return chosen + (choose(incumbent) if incumbent.lower() in METHODS.keys() - taken else [])
