"""Scenario files: a `[name]` line for each scenario, then `setting = value` lines."""

import configparser
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from forecasting.core.errors import SettingError
from forecasting.outlook.scenario import Scenario

LARGEST_FILE = 100_000  # bytes
TABLES = ("shift", "scale", "edit")  # the settings whose keys the user chooses
UNITS = {"temperature": "°?C", "growth": "%", "rebound": "%", "clearness": "%"}
EXAMPLE = "A scenario is a line such as [Heat wave], then lines such as temperature = 3."


def read_scenarios(path: str | Path) -> tuple[Scenario, ...]:
    try:
        with Path(path).open("rb") as file:
            return parse_scenarios(file.read(LARGEST_FILE + 1), Path(path).name)
    except OSError as error:
        raise SettingError(f"Cannot read {path}: {error.strerror}.") from None


def parse_scenarios(content: bytes, source: str) -> tuple[Scenario, ...]:
    if len(content) > LARGEST_FILE:
        raise SettingError(f"{source} is too large for a scenario file. {EXAMPLE}")
    parser = configparser.ConfigParser(
        delimiters="=", inline_comment_prefixes="#", interpolation=None, default_section="\n"
    )
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    try:
        lines = [line.strip() for line in content.decode("utf-8-sig").splitlines()]
        parser.read_file(lines)
    except UnicodeDecodeError:
        raise SettingError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    except (configparser.DuplicateSectionError, configparser.DuplicateOptionError) as error:
        twice = getattr(error, "option", error.section)
        raise SettingError(f"{source}, line {error.lineno}: '{twice}' is given twice.") from None
    except configparser.ParsingError as error:
        number = getattr(error, "lineno", None) or error.errors[0][0]
        raise SettingError(
            f"{source}, line {number}: cannot read '{lines[number - 1][:60]}'. {EXAMPLE}"
        ) from None
    if not parser.sections():
        raise SettingError(f"{source} holds no scenario. {EXAMPLE}")
    scenarios = []
    for name in parser.sections():
        try:
            scenarios.append(_scenario(name.strip(), parser.items(name)))
        except SettingError as error:
            raise SettingError(f"{source}, [{name}]: {error}") from None
    return tuple(scenarios)


def scenario_text(scenarios: Iterable[Scenario]) -> str:
    """The file that would be read as these scenarios."""
    return "\n".join("\n".join([f"[{s.name}]", *scenario_lines(s), ""]) for s in scenarios)


def scenario_lines(scenario: Scenario) -> Iterator[str]:
    for key, value in scenario.model_dump(exclude_defaults=True, exclude={"name"}).items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner} = {_typed(held)}" for inner, held in value.items())
        else:
            yield f"{key} = {_typed(value)}"


def _typed(value: object) -> str:
    return str(value).removesuffix(".0")


def _scenario(name: str, lines: Iterable[tuple[str, str]]) -> Scenario:
    scenario, paths = Scenario().changed({"name": name}), set()
    for key, typed in lines:
        value = typed.strip("\"'").replace("−", "-")
        head, _, column = key.partition(".")
        table = head.strip().lower()
        if table in TABLES:
            if not column:
                example = "17-19" if table == "edit" else "humidity"
                raise SettingError(f"Say what to {table}, as in {table}.{example} = 2.")
            try:
                scenario = scenario.changed({table: getattr(scenario, table) | {column: value}})
            except SettingError as error:
                reason = str(error).rpartition("}. ")[2]
                raise SettingError(f"'{key}' cannot be {typed}. {reason}") from None
            continue
        path = re.sub(r"[\s-]+", "_", key.lower())
        if unit := UNITS.get(path.rpartition(".")[2]):
            value = re.sub(rf"\s*{unit}$", "", value, flags=re.IGNORECASE)
        if hasattr(getattr(scenario, path, None), "size"):
            path += ".size"
        if path in paths:
            raise SettingError(f"'{key}' is given twice.")
        if path == "weather_from" and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            raise SettingError(f"'{key}' cannot be {typed}. Give a day as in 2014-01-16.")
        paths.add(path)
        scenario = scenario.changed({path: value.lower() if path == "day" else value})
    return scenario
