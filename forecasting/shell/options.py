"""Options that several commands share."""

from argparse import ArgumentParser, Namespace

from forecasting.core.errors import SettingError


def add_run_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("run options")
    group.add_argument(
        "--method",
        action="append",
        metavar="M",
        help="a method, `all`, or NAME=METHOD for a named variant; may be repeated",
    )
    group.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="METHOD.SETTING=VALUE",
        help="change a setting; `loadscope methods METHOD` lists them",
    )
    group.add_argument("--horizon", default="24h", help="such as 1step, 6h, 24h or 7d")
    group.add_argument("--issue-time", metavar="HH:MM", help="the data end at this time of day")
    group.add_argument("--seed", type=int, default=0, help="results repeat with the same seed")
    add_backend_option(parser)


def add_backend_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        default="pool",
        help="serial, pool (the default), pool:N, local[N] or spark://HOST:PORT",
    )


def typed_settings(args: Namespace) -> dict[str, str]:
    settings = {}
    for item in args.set:
        path, equals, value = item.rpartition("=")
        if not equals:
            raise SettingError(f"--set takes METHOD.SETTING=VALUE, not '{item}'.")
        settings[path] = value
    return settings
