"""The `loadscope` command. Each subcommand is a module of `forecasting.shell`."""

import argparse
import atexit
import gc
import glob
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from forecasting.core.errors import LoadscopeError, SettingError, explain

COMMANDS = {
    "inspect": "say how files are read, and what is wrong with the data",
    "methods": "list the forecasting methods and their settings",
    "backtest": "forecast past days with several methods and rank them",
    "forecast": "forecast from the last observed load",
    "study": "keep data, settings and issued forecasts in one file",
    "paper": "run one of the five papers' experiments",
    "cluster": "start a Spark master and workers on this machine",
}
BAD_INPUT, FAULT, INTERRUPTED = 2, 1, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def build_parser(words: Sequence[str]) -> Parser:
    """The parser, with only the command among `words` loaded, so that `--help` is quick."""
    parser = Parser(
        prog="loadscope",
        description="Short-term load forecasting. With no command, start the dashboard.",
    )
    chosen, target = "serve", parser
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if words and words[0] == name:
            chosen, target = name, command
    module = import_module(f"forecasting.shell.{chosen}")
    module.add_arguments(target)
    target.set_defaults(run=module.run)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    # Work is spread over processes; idle BLAS threads would only spin beside them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or the exit spends a fifth of a second on freeing the libraries
    _allow_any_text()
    try:
        args = build_parser(words).parse_args(words)
        if "files" in args:
            args.files = [file for pattern in args.files for file in _matching(pattern)]
        return args.run(args) or 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return 0
    except Exception as error:
        if os.environ.get("LOADSCOPE_DEBUG"):
            raise
        from forecasting.core.text import printable

        print(f"loadscope: {printable(explain(error))}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, LoadscopeError) else FAULT


def _allow_any_text() -> None:
    """Windows gives a file or a pipe the local code page, which lacks most of the world's names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _matching(pattern: str) -> list[str]:
    """The files meant by `*` and `?`, which the shells of Windows leave to the program."""
    if os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207
