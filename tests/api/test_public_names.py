"""Every public function is documented and its examples run, and every shell option is a keyword."""

import doctest
import inspect
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import forecasting
from forecasting.cli import COMMANDS, build_parser
from forecasting.core.displayable import Displayable
from forecasting.data.read_options import FILE_OPTIONS

ROOT = Path(__file__).parents[2]
PUBLIC = {name: inspect.unwrap(getattr(forecasting, name)) for name in forecasting.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
OF_A_STUDY = ("open", "save", "update", "outlook", "predict", "with_rows", "with_outlook")
FUNCTIONS |= {f"Study.{name}": getattr(forecasting.Study, name) for name in OF_A_STUDY}
FUNCTIONS |= {"plot": Displayable.plot, "to_frame": Displayable.to_frame}
# `set` and `from` are Python's own words, and `--json` is how the shell gives a table to a program.
OTHER_NAMES = {"--set": "settings", "--from": "start", "--to": "stop", "--method": "methods"}
ONLY_IN_THE_SHELL = {("methods", "--json")}


def documented(function):
    section = re.search(r"Parameters\n-+\n(.*?)\n\n\w+\n-+\n", inspect.getdoc(function), re.DOTALL)
    entries = re.findall(r"^(\S.*)\n    \S", section[1] if section else "", re.MULTILINE)
    return [name.lstrip("*") for entry in entries for name in entry.split(", ")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_parameter_is_documented(name):
    parameters = set(inspect.signature(FUNCTIONS[name]).parameters) - {"self"}
    assert sorted(documented(FUNCTIONS[name])) == sorted(parameters)


def test_read_lists_every_file_option():
    assert [name for name in FILE_OPTIONS if f"`{name}`" not in forecasting.read.__doc__] == []


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, tmp_path, monkeypatch):
    if name == "cluster" and not (shutil.which("java") and find_spec("pyspark")):
        pytest.skip("needs Spark")
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    text, report = inspect.getdoc(FUNCTIONS[name]), []
    example = doctest.DocTestParser().get_doctest(text, {"forecasting": forecasting}, name, "", 0)
    result = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert result.attempted
    assert not result.failed, "".join(report)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_option_of_the_shell_is_a_keyword(command):
    commands = next(a for a in build_parser([command])._actions if isinstance(a.choices, dict))
    flags = [a.option_strings[-1] for a in commands.choices[command]._actions if a.option_strings]
    keywords = set(inspect.signature(getattr(forecasting, command)).parameters)
    keywords |= set(FILE_OPTIONS) if "options" in keywords else set()
    lacking = [
        flag
        for flag in flags[1:]  # after --help
        if OTHER_NAMES.get(flag, flag[2:].replace("-", "_")) not in keywords
        and (command, flag) not in ONLY_IN_THE_SHELL
    ]
    assert lacking == []


@pytest.mark.slow
@pytest.mark.parametrize("first", ["", "import forecasting.methods.registry;"])
def test_a_command_that_is_also_a_package_can_be_called(first):
    script = f"{first}import forecasting as f; print(*[len(f.methods('knn')) for _ in 'ab'])"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    assert printed.split() == [str(len(forecasting.methods("knn")))] * 2
