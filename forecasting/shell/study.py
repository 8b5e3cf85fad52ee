"""`loadscope study`: make a study, add rows or choices to it, and see how it has done."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError
from forecasting.shell.files import add_file_options, read_files, read_options
from forecasting.shell.options import add_run_options, check_output, chosen_variants

if TYPE_CHECKING:
    from forecasting.methods.registry import Variant
    from forecasting.outlook.outlook import Request
    from forecasting.outlook.scenario import Scenario
    from forecasting.study.new_rows import Addition
    from forecasting.study.study import Study

SHOWN_SCORES = 14
CHOICES = ("variants", "request", "limit", "scenarios", "results")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A new study is made from the files; one that exists has their rows added. The choices "
        "become the study's own, and `loadscope forecast STUDY` follows them."
    )
    parser.add_argument("study", metavar="STUDY", help="the study's file, such as north.study")
    add_file_options(parser, required=False)
    add_choices(parser)
    parser.add_argument(
        "--backtest", type=int, metavar="DAYS", help="compare its methods, and keep the result"
    )
    parser.add_argument("--out", metavar="FILE", help="write the scores of its forecasts as CSV")


def add_choices(parser: ArgumentParser) -> None:
    """The options that a study can hold. Whatever is not typed is None, and is left as it is."""
    add_run_options(parser)
    parser.set_defaults(horizon=None, seed=None)
    add = parser.add_argument
    add("--limit", type=float, metavar="LOAD", help="give the chance of passing this load")
    add("--scenario", metavar="FILE", help="what-if scenarios to set against the forecast")
    add(
        "--weather-error",
        type=float,
        metavar="CELSIUS",
        help="the temperature forecast's typical error (default 1.2; 0 takes it as certain)",
    )


def run(args: Namespace) -> None:
    from forecasting.core.files import write_atomically
    from forecasting.core.text import to_csv
    from forecasting.shell.output import say
    from forecasting.study.study import is_study

    path = Path(args.study)
    check_output(args.out, [path, *args.files])
    if not is_study(path):
        raise SettingError(f"{path} is not a study. Name the study first, as in north.study.")
    if is_new := bool(args.files) and not path.exists():
        check_output(path, [])
        before, addition = begun(args), None
    else:
        before, addition = opened(path, args.files, args)
    study, _, _ = with_choices(before, args)
    if args.backtest is not None:
        study = _with_backtest(study, args)
    if is_new or addition or any(getattr(study, name) != getattr(before, name) for name in CHOICES):
        say(*keep(study, path, addition))
    if args.out:
        write_atomically(args.out, to_csv(study.scores))
    _describe(study)


def begun(args: Namespace) -> "Study":
    from forecasting.study.study import Study

    reading = read_files(args)
    return Study(reading.dataset, reading.options)


def opened(path: str | Path, files: list[str], args: Namespace) -> "tuple[Study, Addition | None]":
    """The study, with the files' rows and any file options laid over it."""
    from forecasting.study.study import Study

    study, options = Study.open(path), read_options(args)
    if files:
        return study.with_rows(files, options)
    return study, None


def with_choices(
    study: "Study", args: Namespace
) -> "tuple[Study, list[Variant], tuple[Scenario, ...]]":
    """The study with the typed choices, then the methods and the scenarios that were asked for."""
    from forecasting.outlook.outlook import origin_and_schedule
    from forecasting.outlook.scenario_file import read_scenarios
    from forecasting.outlook.what_if import check_scenario

    own = {variant.name: variant for variant in study.variants}
    methods = [own.get(name, name) for name in args.method or []] or [study.variant]
    variants = chosen_variants(Namespace(method=methods, set=args.set), ())
    scenarios = read_scenarios(args.scenario) if args.scenario else ()
    for scenario in scenarios:
        check_scenario(study.data, scenario)
    request = typed_request(study.request, args)
    origin_and_schedule(study.data, request)
    if args.limit is not None and not isfinite(args.limit):
        raise SettingError(f"The limit must be a number, not {args.limit}.")
    if args.method or args.set:
        study = study.with_variants(variants)
    limit = study.limit if args.limit is None else args.limit
    study = replace(study.with_scenarios(scenarios), request=request, limit=limit)
    return study, variants, scenarios


def typed_request(usual: "Request", args: Namespace) -> "Request":
    typed = {
        name: getattr(args, name) for name in ("horizon", "issue_time", "weather_error", "seed")
    }
    return usual.changed({name: value for name, value in typed.items() if value is not None})


def keep(study: "Study", path: str | Path, addition: "Addition | None") -> list[str]:
    """Save the study, and say so. Load that new rows replaced is never the only copy lost."""
    from forecasting.core.files import write_atomically

    lines, path = list(addition.notes) if addition else [], Path(path)
    if addition and addition.revised:
        earlier = path.with_suffix(f".before-{study.data.digest[:6]}{path.suffix}")
        write_atomically(earlier, path.read_bytes())
        lines.append(f"The study as it was is kept in {earlier}.")
    verb = "Updated" if path.exists() else "Created"
    study.save(path)
    return [*lines, f"{verb} {path}.", ""]


def _with_backtest(study: "Study", args: Namespace) -> "Study":
    from forecasting.core.backend_names import open_backend
    from forecasting.evaluation.backtest import run_backtest
    from forecasting.evaluation.plan import Plan
    from forecasting.shell.output import progress_bar

    request = study.request
    plan = Plan(args.backtest, None, None, request.horizon, request.issue_time, request.seed)
    variants, backend = study.variants or [study.variant], open_backend(args.backend)
    with progress_bar("Backtesting") as progress:
        return study.with_backtest(run_backtest(study.data, plan, variants, backend, progress))


def _describe(study: "Study") -> None:
    from forecasting.reports.forecast.wording import scores_sentence, study_facts
    from forecasting.shell.output import say, show_table

    say(*(f"{name}: {fact}" for name, fact in study_facts(study).items()))
    if study.backtest and study.backtest.finished:
        say("")
        show_table(study.backtest.leaderboard)
    say("", scores_sentence(study))
    if not study.scores.empty:
        show_table(study.scores.tail(SHOWN_SCORES))
