"""Compile LaTeX as a user would, and read what went wrong from the log."""

import re
import subprocess

FAULTS = re.compile(r"^(?:!|Overfull|Missing character).*", re.MULTILINE)


def faults(source, folder):
    """Errors, missing characters, and boxes that stick out of their column or page."""
    (folder / "main.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "main.tex"]
    failed = subprocess.run(command, cwd=folder, capture_output=True).returncode
    found = FAULTS.findall((folder / "main.log").read_text(errors="replace"))
    return found + ["no PDF"] * bool(failed or not (folder / "main.pdf").exists())


def paper_with(tables, folder, *, options="", packages="booktabs,CJKutf8"):
    """A user's own document, which inputs each table. Without graphicx, nothing can be shrunk."""
    for number, table in enumerate(tables):
        (folder / f"table{number}.tex").write_text(table, encoding="utf-8")
    inputs = "\n\n".join(rf"\input{{table{number}}}" for number in range(len(tables)))
    return (
        rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}"
        rf"\usepackage[T2A,OT1]{{fontenc}}\begin{{document}}{inputs} The end.\end{{document}}"
    )
