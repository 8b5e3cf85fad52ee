"""A comparison written out as the command, and the Python, that repeat it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant

_FLAGS = {"start": "from", "stop": "to"}


def shell_command(
    files: Sequence[str],
    file_arguments: Sequence[str],
    plan: Plan,
    variants: Sequence[Variant],
    *,
    score_rivals: bool = False,
    seeds: int = 1,
) -> str:
    """`file_arguments` are the reading options, already as words of the command line."""
    words = [f"./{file}" if file.startswith("-") else file for file in files]
    words += file_arguments
    words += [f"--method={name}" for name in _names(variants)]
    words += [f"--set={path}={value}" for path, value in _settings(variants).items()]
    words += [f"--{_FLAGS.get(k, k).replace('_', '-')}={v}" for k, v in _options(plan).items()]
    words += ["--score-rivals"] * score_rivals + [f"--seeds={seeds}"] * (seeds > 1)
    return " ".join(["loadscope", "backtest", *map(_quoted, words)])


def python_script(
    files: Sequence[str],
    read_options: Mapping[str, Any],
    plan: Plan,
    variants: Sequence[Variant],
    *,
    score_rivals: bool = False,
    seeds: int = 1,
) -> str:
    """`read_options` are the keywords of `forecasting.read`, as plain values."""
    reading = [repr(list(files)), *(f"{key}={value!r}" for key, value in read_options.items())]
    options = {"methods": _names(variants), "settings": _settings(variants), **_options(plan)}
    options |= {"score_rivals": score_rivals, "seeds": seeds if seeds > 1 else None}
    table = "summary" if seeds > 1 else "leaderboard"
    keywords = "".join(f"    {key}={value!r},\n" for key, value in options.items() if value)
    return (
        f"import forecasting\n\ndata = forecasting.read({', '.join(reading)})\n"
        f"result = forecasting.backtest(\n    data,\n{keywords})\nprint(result.{table})\n"
    )


def _quoted(word: str) -> str:
    """In double quotes wherever they are safe, since the Windows command prompt knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or re.search(r'[$`"\\!%“”„]', word) else f'"{word}"'


def _names(variants: Sequence[Variant]) -> list[str]:
    return [v.name if v.name == v.base else f"{v.name}={v.base}" for v in variants]


def _settings(variants: Sequence[Variant]) -> dict[str, Any]:
    return {f"{v.name}.{path}": value for v in variants for path, value in v.changes.items()}


def _options(plan: Plan) -> dict[str, Any]:
    defaults = asdict(Plan())
    chosen = {key: value for key, value in asdict(plan).items() if value != defaults[key]}
    return {key: str(value) if key in _FLAGS else value for key, value in chosen.items()}
