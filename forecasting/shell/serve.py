"""Start the dashboard."""

import os
from argparse import ArgumentParser, Namespace

from forecasting.core.errors import SettingError


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("dashboard")
    group.add_argument(
        "--host", default="127.0.0.1", help="address to listen on; 0.0.0.0 lets a class in"
    )
    group.add_argument("--port", type=int, help="default: the first free one from 8501")
    group.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name by which visitors reach this machine, or its proxy",
    )
    group.add_argument(
        "--studies", metavar="FOLDER", help="where studies are kept (default: your data folder)"
    )
    group.add_argument(
        "--guest-weather", action="store_true", help="let visitors fetch weather, on your quota"
    )
    entry = group.add_mutually_exclusive_group()
    entry.add_argument(
        "--passphrase", help="what visitors must type; beyond loopback, one is made up by default"
    )
    entry.add_argument("--open", action="store_true", help="let anyone in, with no passphrase")


def run(args: Namespace) -> None:
    from forecasting.core.workers import ONE_THREAD

    if args.port is not None and not 0 <= args.port <= 65535:
        raise SettingError(f"The port must be from 0 to 65535, not {args.port}.")
    for name, threads in ONE_THREAD.items():  # before NumPy loads: many users share the cores
        os.environ.setdefault(name, threads)

    from forecasting.dashboard.server.start import serve

    serve(
        args.host,
        args.port,
        passphrase=args.passphrase,
        open_to_all=args.open,
        host_names=args.allow_host,
        studies=args.studies,
        guest_weather=args.guest_weather,
    )
