"""The manual's examples run, its links hold, and its references are whole and current."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

import forecasting
from forecasting.cli import COMMANDS, build_parser, main
from forecasting.plugins.leaks import TRIALS
from scripts import settings_tables
from tests.own_files import write_own_files

ROOT = Path(__file__).parents[1]
MANUAL = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md")), ROOT / "benchmarks/README.md"]
OPTION = re.compile(r"--[a-z][a-z-]+")


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def test_the_settings_tables_are_current():
    assert settings_tables.PAGE.read_text(encoding="utf-8") == settings_tables.page(), "make docs"


def prose(page):
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each link within the project, as a file and the heading that it asks for, if any."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [name for file, name in links(page) if name and name not in anchors(file)] == []


def test_the_readme_leads_to_every_page():
    assert set((ROOT / "docs").glob("*.md")) <= {file for file, _ in links(ROOT / "README.md")}


def test_the_reference_names_every_option_and_no_other():
    reference = "".join(prose(ROOT / f"docs/{page}.md") for page in ("shell", "data", "deployment"))
    parsers = [build_parser([]), *map(parser_of, COMMANDS)]
    options = {flag for parser in parsers for flag in OPTION.findall(parser.format_usage())}
    assert set(OPTION.findall(reference)) - {"--help", "--server"} == options


def parser_of(command):
    parser = argparse.ArgumentParser()
    import_module(f"forecasting.shell.{command}").add_arguments(parser)
    return parser


def test_the_reference_names_everything_public_in_python():
    named = set(re.findall(r"\w+", " ".join(re.findall("`(.+?)`", prose(ROOT / "docs/python.md")))))
    assert set(forecasting.__all__) <= named


def commands_on(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("loadscope ")]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_is_well_formed(page):
    for words in commands_on(page):
        assert build_parser(words).parse_args(words).run


@pytest.fixture
def own_files(beside_the_samples):
    write_own_files(Path())


@pytest.mark.slow
@pytest.mark.usefixtures("own_files")
def test_the_tutorial_leads_from_a_file_to_a_scored_forecast(capsys):
    page = "docs/tutorial.md"
    Path("heat.txt").write_text(*blocks(page, "ini"))
    inline = re.findall("`loadscope (.+north.study.+?)`", prose(ROOT / page))
    for words in commands_on(page):
        assert main(words) == 0, words
    assert len(forecasting.Study.open("north.study").scores) == 1
    assert set(pd.read_csv("tomorrow.csv").quality) == {"ok"}
    assert [main(shlex.split(line)) for line in inline] == [0, 0]
    printed = capsys.readouterr().out
    promised = ["skill %", "coverage %", "chance above 4500", "Heat wave", "Against what happened"]
    promised += "".join(blocks(page, "text")).splitlines()
    assert [words for words in promised if words not in printed] == []


@pytest.mark.slow
@pytest.mark.usefixtures("own_files")
@pytest.mark.parametrize(
    ("page", "statuses"),
    [("docs/studies.md", [0, 0, 0, 0]), ("docs/morning-run.md", [0, 3])],  # the load is stale
)
def test_the_examples_of_a_study_run(page, statuses):
    assert [main(words) for words in commands_on(page)] == statuses
    assert len(pd.read_csv("today.csv")) == 48


@pytest.mark.slow
@pytest.mark.usefixtures("beside_the_samples")
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/compare.md",
        "docs/operations.md",
        "docs/what-if.md",
        "docs/ablation.md",
        "docs/fleets.md",
        "docs/decisions.md",
    ],
)
def test_the_examples_run(page, capsys):
    Path("scenarios.txt").write_text("".join(blocks(page, "ini")))
    commands = [words for words in commands_on(page) if "sample_data/" in " ".join(words)]
    assert {main(command) for command in commands} == {0}
    assert "failed" not in capsys.readouterr().out
    for script in blocks(page, "python"):
        exec(script, {})
        assert "MAE" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.usefixtures("beside_the_samples")
@pytest.mark.parametrize("page", ["python", "own-models", "notebook", "analysis", "optimizers"])
def test_the_examples_for_python_alone_run(page, capsys):
    for script in blocks(f"docs/{page}.md", "python"):
        exec(script, {"__name__": "__main__"})
    printed = capsys.readouterr().out
    assert printed
    assert "failed" not in printed


ON_THE_COMPARE_PAGE = """
from pathlib import Path
from streamlit.testing.v1 import AppTest

page = AppTest.from_file(Path("pages/compare.py").resolve(), default_timeout=120)
page.query_params["compare.methods"] = "recent-weeks"
assert page.run().multiselect(key="compare.methods").value == ["recent-weeks"]
assert not page.exception
"""


@pytest.mark.slow
def test_a_method_added_by_the_guide_reaches_the_shell_the_pages_and_the_leak_check(tmp_path):
    for folder in ("forecasting", "pages", "sample_data", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (source,), (line,) = (blocks("docs/architecture.md", kind) for kind in ("python", "text"))
    (tmp_path / "forecasting/methods/recent_weeks.py").write_text(source)
    registry = tmp_path / "forecasting/methods/registry.py"
    registry.write_text(
        registry.read_text().replace('    "reference",\n', f'    "reference",\n{line}')
    )

    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, *words]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    words = ["backtest", "sample_data/victoria.csv", "--method=recent-weeks"]
    words.append("--set=recent-weeks.weeks=4")
    printed = python("-c", f"from forecasting.cli import main; main({words})")
    assert "recent-weeks has the lowest MAE" in printed
    python("-c", ON_THE_COMPARE_PAGE)
    leak_check = ("tests/methods/test_registry.py", "-k", "scrambling and recent-weeks")
    assert f"{len(TRIALS)} passed" in python("-m", "pytest", "-q", *leak_check)
