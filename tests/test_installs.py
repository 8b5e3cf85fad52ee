"""Machines that have no torch, or nowhere to write."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
MACHINES = {
    "Linux": ("linux", "x86_64", "#1 SMP Debian 6.1.76-1"),
    "Windows": ("win32", "AMD64", "10.0.22631"),
    "Windows on ARM": ("win32", "ARM64", "10.0.22631"),
    "macOS 14": ("darwin", "arm64", "Darwin Kernel Version 23.6.0: Mon Jul 29 21:14:30 PDT 2024"),
    "macOS 13": ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Mon Jun 24 01:22:14 PDT 2024"),
}


def declared(file):
    text = (ROOT / file).read_text(encoding="utf-8")
    return tomllib.loads(text)["project"]["dependencies"] if "toml" in file else text.splitlines()


@pytest.mark.parametrize("file", ["pyproject.toml", "requirements.txt"])
@pytest.mark.parametrize("machine", MACHINES)
def test_a_machine_is_asked_only_for_what_has_a_wheel_there(file, machine):
    keys = ("sys_platform", "platform_machine", "platform_version")
    environment = dict(zip(keys, MACHINES[machine], strict=True))
    needed = {
        each.name: each.specifier
        for each in map(Requirement, declared(file))
        if not each.marker or each.marker.evaluate(environment)
    }
    assert ("torch" in needed) == (machine in ("Linux", "Windows", "macOS 14"))
    assert "0.68.1" in needed["numba"]


def python(script):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, cwd=ROOT)


WITHOUT_TORCH = """

from importlib.machinery import PathFinder

find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find(name, *rest)

import forecasting
from forecasting.core.progress import silent
from forecasting.dashboard.server.warm_up import _warm_worker
from forecasting.learners.bp import BP
from forecasting.methods.registry import choose
from tests.made_up import town

_warm_worker(silent)
result = forecasting.backtest(town(25, 240), ["auto", "vmd-rf", "fa-bp"], days=1, backend="serial")
print(*sorted(result.leaderboard.index))
print(result.failures["fa-bp"])
print(*(variant.name for variant in choose("all")))
try:
    BP().fit(None)
except forecasting.LoadscopeError as error:
    print(error)
"""


@pytest.mark.slow
def test_without_torch_only_the_networks_are_missing():
    ranked, failure, usable, refusal = python(WITHOUT_TORCH).splitlines()
    assert ranked == "auto vmd-rf"
    assert "[networks]" in failure
    assert "[networks]" in refusal
    assert "idpc-mkelm" in usable
    assert not any(word in usable for word in ("bp", "lstm"))


READ_ONLY = """
import numpy, tempfile

def refuse(*args, **keywords):
    raise PermissionError(13, "Read-only file system")

tempfile.TemporaryFile = refuse  # how Numba finds out whether it can write to a folder

import forecasting
from forecasting.analysis.phase_space import kernels

print(len(forecasting.vmd(numpy.sin(numpy.arange(200)), modes=2).modes))
print(kernels.correlation_integrals.stats.cache_path)
"""


@pytest.mark.slow
def test_kernels_compile_where_nothing_can_be_written():
    assert python(READ_ONLY).split() == ["2", "None"]
