"""The example notebook runs in a real kernel, against the wheel as pip installs it."""

import os
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.plugins.installing import ROOT, install

# Classes that a notebook defines must reach the worker processes too.
OWN_CLASSES = """
import numpy as np
from forecasting.plugins import Method, Model

class Flat(Model):
    def predict(self, view):
        return np.full(view.horizon, view.load[-1])

class Persistence(Method):
    def fit(self, view, context):
        return Flat()

class Shrunk(Ridge):
    pass

own = forecasting.backtest(data, [Persistence(), Shrunk()], days=2, backend="pool:2")
print(*own.leaderboard.index)
"""


@pytest.mark.slow
def test_the_tour_runs_against_the_installed_wheel(tmp_path):
    site, folder = install(ROOT, tmp_path / "site"), tmp_path / "work"
    folder.mkdir()
    tour = nbformat.read(shutil.copy(ROOT / "examples/tour.ipynb", folder), as_version=4)
    tour.cells += [new_code_cell(OWN_CLASSES), new_code_cell("print(forecasting.__file__)")]
    messages = []
    client = NotebookClient(tour, timeout=600, resources={"metadata": {"path": folder}})
    process = client.process_message
    client.process_message = lambda sent, *rest: messages.append(sent) or process(sent, *rest)
    client.execute(env=os.environ | {"PYTHONPATH": str(site)})

    assert tour.cells[-1].outputs[0].text.startswith(str(site))
    assert tour.cells[-2].outputs[-1].text == "Shrunk Persistence\n"
    outputs = [output for cell in tour.cells[:-2] for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    shown = [output.data for output in outputs]
    assert sum("application/vnd.plotly.v1+json" in each for each in shown) == 5
    (ranked,) = (each for each in shown if each.get("text/plain", "").startswith("Backtest"))
    assert all(name in ranked["text/html"] for name in ("extra trees", "tuned ridge", "auto"))
    assert "failed" not in ranked["text/plain"]
    assert any("<progress" in str(sent["content"]) for sent in messages)
    assert not any("<progress" in each.get("text/html", "") for each in shown)
