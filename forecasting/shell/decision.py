"""The options of `backtest` that set its methods against the forecast in use."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forecasting.evaluation.backtest import Backtest

OPTIONS = ("incumbent", "report", "title", "over_price", "under_price", "currency")


def add_decision_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a decision").add_argument
    add(
        "--incumbent",
        metavar="M",
        help="the forecast in use: a method, or part of a forecast column's name; prints whether "
        "to replace it (default with --report: last-week)",
    )
    add("--report", metavar="FILE", help="write the decision as one HTML file, to read or print")
    add("--title", default="", help="the report's heading")
    for side, how in (("over", "high"), ("under", "low")):
        text = f"the cost of a unit of energy, such as one MWh, that is forecast too {how}"
        add(f"--{side}-price", type=float, metavar="PRICE", help=text)
    add("--currency", default="", help="shown beside amounts of money")


def decision_options(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in OPTIONS}


def say_decision(result: Backtest, args: Namespace) -> None:
    from forecasting.api.decisions import decide
    from forecasting.methods.registry import BASELINE
    from forecasting.reports.forecast.decision import recommendation
    from forecasting.shell.output import say

    if args.incumbent or args.report:
        prices = {name: getattr(args, name) for name in ("over_price", "under_price", "currency")}
        say("", *recommendation(decide(result, args.incumbent or BASELINE, **prices)))
