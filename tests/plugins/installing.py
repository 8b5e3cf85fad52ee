"""Plug-ins in a folder of their own, which only a process that is told of it can see."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "loadscope-ceemdan"


def install(folder, site):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", str(site)]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, str(folder)], check=True)
    return site


def lay_out(site, modules, entry_points):
    """What an installer leaves behind for a package called `acme`."""
    for name, source in modules.items():
        (site / f"{name}.py").write_text(source, encoding="utf-8")
    (about := site / "acme-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Name: acme\nVersion: 1.0\nSummary: Models by Acme.\n")
    groups = (f"[{group}]\n" + "\n".join(lines) for group, lines in entry_points.items())
    (about / "entry_points.txt").write_text("\n".join(groups))
    return site


def seeing(*sites):
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (*sites, ROOT)))}


def python(site, *words, check=True):
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=seeing(site), cwd=site, text=True, capture_output=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done
