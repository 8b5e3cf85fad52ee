"""Options that several commands share."""

import stat
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from forecasting.core.errors import SettingError

if TYPE_CHECKING:
    from forecasting.methods.registry import Variant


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


def chosen_variants(args: Namespace, default: Sequence[str]) -> list[Variant]:
    from forecasting.methods.registry import choose

    return choose(args.method or default, typed_settings(args))


def check_output(
    path: str | Path | None, inputs: Sequence[str | Path], *, beside: str | None = None
) -> None:
    """Refuse, before any work, an output that cannot be written or would replace what is needed.

    `beside` is another output of the same command.
    """
    from forecasting.study.file import is_study

    if path is None:
        return
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir():
        raise SettingError(f"Cannot write {path}: name a file in a folder that exists.")
    if any(_same_file(target, Path(file)) for file in inputs):
        raise SettingError(f"{path} is an input file. Write to another name.")
    if beside and _same_file(target, Path(beside)):
        raise SettingError(f"{beside} and {path} are one file. Give two different names.")
    if is_study(target):
        raise SettingError(f"{path} is a study, or is named like one. Write to another name.")
    if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
        raise SettingError(f"Cannot write {path}: it is read-only.")


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other) and one.is_file()
    # Most Windows and Mac disks ignore the case of names.
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()
