"""A package's methods, learners and optimisers reach the shell and the pages, or fail alone."""

import json
import re
import shutil
import tomllib

import pytest

import forecasting
from forecasting.cli import main
from tests.made_up import town
from tests.plugins.installing import EXAMPLE, ROOT, install, lay_out, python

pytestmark = pytest.mark.slow

GUIDE = (ROOT / "docs/own-models.md").read_text(encoding="utf-8")
PARTS = """
from typing import Literal

from sklearn.linear_model import Ridge

import forecasting
from forecasting.plugins import Optimizer, Swarm, setting


class Climber(Optimizer):
    kind: Literal["climber"] = "climber"
    stride: float = setting(0.1, "How far from the best point it tries.", low=0.01, high=1)

    def swarms(self, arena):
        while True:
            size = self.population, len(arena.space)
            points = arena.best + arena.rng.normal(0, self.stride, size)
            arena.score(points)
            yield Swarm(points)


SHRUNK = forecasting.regressor(Ridge(), {"alpha": (0.1, 1000.0, "log")})
CLIMBED = forecasting.pipeline(SHRUNK, {"optimizer": "climber", "budget": 8})
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    (method,) = re.findall(r"```python\n(from dataclasses.*?)```", GUIDE, re.DOTALL)
    (toml,) = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)
    guided = tomllib.loads(toml)["project"]["entry-points"]["loadscope.methods"]
    modules = {"recent_weeks": method, "parts": PARTS, "broken": "import absent_library"}
    points = {
        "loadscope.methods": [
            *(f"{name} = {target}" for name, target in guided.items()),
            *("shrunk = parts:SHRUNK", "climbed = parts:CLIMBED", "broken = broken:Method"),
            *("auto = parts:SHRUNK", "Loud = parts:SHRUNK", "wrong = parts:Climber"),
        ],
        "loadscope.learners": ["shrunk = parts:SHRUNK"],
        "loadscope.optimizers": ["climber = parts:Climber", "misnamed = parts:Climber"],
    }
    folder = lay_out(tmp_path_factory.mktemp("site"), modules, points)
    town(45, 240).to_frame().to_csv(folder / "town.csv", index=False)
    return folder


def shell(site, words, **options):
    return python(site, "-m", "forecasting", *words.split(), **options)


def test_the_shell_lists_what_loads_and_says_why_the_rest_does_not(site):
    done = shell(site, "methods --json")
    methods = {each["name"]: each for each in json.loads(done.stdout)}
    added = {name: each["summary"] for name, each in methods.items() if each["family"] == "Plug-in"}
    assert added == {
        "climbed": "Models by Acme.",
        "recent-weeks": "The median of the same time in recent weeks.",
        "shrunk": "Models by Acme.",
    }
    assert methods["auto"]["family"] == "Default"
    choices = {control["path"]: control["choices"] for control in methods["rf"]["settings"]}
    assert (choices["learner"][-1], choices["optimizer"][-2:]) == ("shrunk", ["climber", "none"])
    assert dict(re.findall(r"'(\w+)' of acme cannot be used: (\w+)", done.stderr)) == {
        "broken": "ModuleNotFoundError",
        "wrong": "SettingError",
        "misnamed": "TypeError",
        "auto": "that",
        "Loud": "a",
    }
    refusal = shell(site, "backtest town.csv --method broken", check=False)
    assert (refusal.returncode, "absent_library" in refusal.stderr) == (2, True)


def test_parts_mix_with_the_built_in_ones_in_worker_processes(site):
    mixed = "--set m.learner=shrunk --set m.optimizer=climber --set m.budget=8 --set m.refit=28"
    methods = "--method m=knn --method climbed --method recent-weeks --set recent-weeks.weeks=1"
    words = f"backtest town.csv {methods} {mixed} --method last-week --days 3 --backend pool:2"
    errors = dict(re.findall(r"^ *(\S+) +([\d.]+) ", shell(site, words).stdout, re.MULTILINE))
    assert errors["recent-weeks"] == errors["last-week"]
    assert errors["m"] == errors["climbed"] != errors["last-week"]


def test_a_plug_in_may_be_imported_first_and_is_otherwise_left_until_needed(site):
    script = "import parts, forecasting; print('climbed' in forecasting.methods().index)"
    assert python(site, "-c", script).stdout == "True\n"
    script = "import sys, forecasting; forecasting.forecast('town.csv', 'knn'); print(*sys.modules)"
    assert not {"parts", "recent_weeks"} & set(python(site, "-c", script).stdout.split())


ON_THE_PAGES = """
import sys
from streamlit.testing.v1 import AppTest

def sliders(page, address):
    app = AppTest.from_file(f"{sys.argv[1]}/pages/{page}.py", default_timeout=120)
    app.query_params.update(address)
    assert not app.run().exception, app.exception
    return [slider.label for slider in (*app.slider, *app.select_slider)]

variants = {"compare.methods": "last-week", "compare.view": "Variants"}
assert "Weeks (weeks)" in sliders("compare", variants | {"compare.base": "recent-weeks"})
assert "Alpha" in sliders("compare", variants | {"compare.base": "shrunk"})
race = {"lab.optimizer": "climber", "lab.problem": "rastrigin", "lab.view": "Race"}
assert "Stride" in sliders("optimizer_lab", race)
"""


def test_the_pages_give_their_settings_sliders(site):
    python(site, "-c", ON_THE_PAGES, ROOT)


def test_a_study_opens_without_its_plug_ins_and_says_which_are_missing(site, capsys):
    methods = "--method recent-weeks --method m=knn --set m.learner=shrunk --method knn"
    shell(site, f"study town.study town.csv {methods} --backtest 3 --backend serial")
    path = str(site / "town.study")
    study = forecasting.Study.open(path)
    assert study.missing == {
        "recent-weeks": "No installed package adds the method 'recent-weeks'.",
        "m": "No installed package adds the learner 'shrunk'.",
    }
    assert set(study.backtest.leaderboard.index) == {"recent-weeks", "m", "knn"}

    assert main(["study", path, "--limit", "1200"]) == 0
    assert "m cannot run. No installed package adds the learner" in capsys.readouterr().out
    assert main(["forecast", path]) == 2
    assert "adds the method 'recent-weeks'" in capsys.readouterr().err
    assert main(["forecast", path, "--method=knn", f"--report={site / 'report.html'}"]) == 0
    assert "recent-weeks" in (site / "report.html").read_text(encoding="utf-8")
    at_home = "import forecasting; print(forecasting.Study.open('town.study').outlook())"
    assert "by recent-weeks" in python(site, "-c", at_home).stdout


def test_the_example_passes_its_own_tests_once_installed(tmp_path):
    shutil.copy(EXAMPLE / "test_ceemdan.py", install(EXAMPLE, tmp_path))
    assert "2 passed" in python(tmp_path, "-m", "pytest", "-q", "test_ceemdan.py").stdout
