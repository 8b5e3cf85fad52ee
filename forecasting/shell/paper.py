"""`loadscope paper`: run a paper's experiment, and set its claims beside the measurements."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError
from forecasting.shell.files import add_file_options, read_one_series, read_options
from forecasting.shell.options import add_backend_option

if TYPE_CHECKING:
    from forecasting.papers.experiment import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paper", type=str.upper, choices=list("ABCDE"), help="with no file, on a sample"
    )
    add_file_options(parser, required=False)
    parser.add_argument("--seeds", type=int, default=5, help="how many seeds to run (default: 5)")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--quick", action="store_true", help="small budgets, for a first look")
    parser.add_argument(
        "--reading",
        action="append",
        default=[],
        metavar="NAME",
        help="run only this reading of the paper's text; repeatable (default: every reading)",
    )
    parser.add_argument("--causal", action="store_true", help="skip the readings that look ahead")
    add_backend_option(parser)


def run(args: Namespace) -> None:
    from forecasting.api.papers import paper

    if not args.files and (given := sorted(read_options(args).model_fields_set)):
        raise SettingError(f"--{given[0].replace('_', '-')} says how to read a file: name one.")
    report = paper(
        args.paper,
        read_one_series(args) if args.files else None,
        seeds=args.seeds,
        seed=args.seed,
        quick=args.quick,
        reading=args.reading,
        causal=args.causal,
        backend=args.backend,
    )
    _print(report)


def _print(report: Report) -> None:
    from forecasting.shell.output import say, show_table

    paper, data = report.paper, report.material.data
    say(f"Paper {paper.letter}: {paper.title}", paper.authors, "")
    say(f"Series: {data.name}{' (made-up data)' * data.synthetic}", report.material.protocol)
    say(report.provenance, report.effort)
    for reading, outcome in report.outcomes.items():
        say("", f"== Reading '{reading.name}': {reading.label}", reading.meaning)
        for table in outcome.tables:
            say("", table.title)
            show_table(table.frame)
        say("", "Claims, with the mean and range over seeds")
        for judgement in outcome.judgements:
            claim = judgement.claim
            say(f"[{judgement.verdict}] {claim.statement}", f"    published: {claim.published}")
            if judgement.values:
                say(f"    measured: {claim.measure}: {judgement.measured}")
            say(f"    {judgement.hangs_on}")
    if len(report.outcomes) > 1:
        say("", report.verdicts.title)
        names = ["Claim", *(reading.name for reading in report.outcomes)]
        show_table(report.verdicts.frame.set_axis(names, axis="columns"))
