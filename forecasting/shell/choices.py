"""The options that `study` keeps and `forecast` takes for one run."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forecasting.shell.options import add_run_options, typed_settings

if TYPE_CHECKING:
    from forecasting.study.changes import Choices
    from forecasting.study.study import Study

REQUEST_OPTIONS = ("horizon", "issue_time", "weather_error", "seed", "day")


def add_choices(parser: ArgumentParser) -> None:
    """Whatever is not typed is None, and is left as it is."""
    add_run_options(parser)
    parser.set_defaults(horizon=None, seed=None)
    add_place_option(parser)
    add = parser.add_argument
    add(
        "--limit",
        action="append",
        default=[],
        metavar="LOAD",
        help="give the chance of exceeding this load; with --series all, also SERIES=LOAD, which "
        "may be repeated, or a CSV file of names and limits",
    )
    add_total_option(parser)
    add(
        "--floor",
        type=float,
        metavar="LOAD",
        help="give the chance and the hours of falling below this load; 0 for reverse flow",
    )
    add("--scenario", metavar="FILE", help="what-if scenarios to set against the forecast")
    add(
        "--weather-error",
        type=float,
        metavar="CELSIUS",
        help="the temperature forecast's typical error (default 1.2; 0 takes it as certain)",
    )


def add_total_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--total",
        metavar="NAME",
        help="with --series all: this series is the sum of the others, or is made so, and the "
        "forecasts add up; `none` drops a study's total",
    )


def add_place_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--place",
        action="append",
        default=[],
        metavar="NAME|LAT,LON",
        help="fetch this place's weather from Open-Meteo, which is free for non-commercial use; "
        "may be repeated, and `none` removes a study's places",
    )


def typed_choices(args: Namespace) -> Choices:
    from forecasting.outlook.scenario_file import read_scenarios
    from forecasting.study.changes import Choices

    request = {name: value for name, value in vars(args).items() if name in REQUEST_OPTIONS}
    limit, limits = _limits(args.limit)
    return Choices(
        methods=tuple(args.method or ()),
        settings=typed_settings(args),
        request={name: value for name, value in request.items() if value is not None},
        limit=limit,
        limits=limits,
        floor=args.floor,
        scenarios=read_scenarios(args.scenario) if args.scenario else (),
        places=tuple(args.place),
        series=args.series,
        total=args.total,
    )


def input_paths(args: Namespace) -> list[str]:
    """All that may name a file to read, which no output may replace."""
    return [*args.files, *args.limit, *filter(None, [args.scenario])]


def with_weather_of(study: Study, places: list[str]) -> Study:
    """Nothing is fetched unless a place is named."""
    from forecasting.data.feeds.open_meteo import ATTRIBUTION
    from forecasting.shell.output import say
    from forecasting.study.feed import fetch_into

    if not places:
        return study
    study, notes = fetch_into(study, places)
    say(*notes, *[ATTRIBUTION] * bool(study.places), "")
    return study


def _limits(typed: list[str]) -> tuple[float | None, dict[str, float | None]]:
    """The one for every series, and those by name."""
    from forecasting.study.limits_file import read_limits

    common, by_name = None, dict[str, float | None]()
    for item in typed:
        name, _, text = item.rpartition("=")
        try:
            load = float(text)
        except ValueError:
            by_name |= read_limits(item)
            continue
        if name:
            by_name[name] = load
        else:
            common = load
    return common, by_name
