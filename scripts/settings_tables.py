"""Write docs/settings.md from the declared settings."""

from collections.abc import Iterator
from pathlib import Path

from forecasting.core.settings import Settings
from forecasting.methods.contract import Method
from forecasting.methods.pipeline.method import Pipeline
from forecasting.methods.registry import METHODS

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
OPENING = """# Settings

Made by `make docs` from the code. Change any of these with `--set METHOD.SETTING=VALUE`, with
`settings={"METHOD.SETTING": VALUE}` in Python, or under Variants on the Compare page.
`loadscope methods METHOD` prints one method's settings with their current values.
"""


def table(settings: Settings, prefix: str = "") -> Iterator[str]:
    """The settings' own fields, without those of the parts that they hold."""
    own = [control for control in settings.controls() if "." not in control.path]
    if not own:
        yield "No settings."
        return
    yield "| Setting | Default | Allowed | Meaning |\n|---|---|---|---|"
    for c in own:
        yield f"| `{prefix}{c.path}` | {c.value} | {c.allowed} | {c.help.replace('|', '&#124;')} |"


def lines() -> Iterator[str]:
    yield OPENING
    yield "## Methods\n\nA preset lists only what it changes from the defaults further down.\n"
    yield "| Name | Family | What it is | Preset |\n|---|---|---|---|"
    kinds: dict[type[Method], list[str]] = {}
    for name, entry in METHODS.items():
        kind = type(entry.method)
        kinds.setdefault(kind, []).append(f"`{name}`")
        preset = " ".join(f"`{k}={v}`" for k, v in entry.method.changes_from(kind()).items())
        yield f"| `{name}` | {entry.family} | {entry.summary} | {preset} |"
    for kind, names in kinds.items():
        if any(kind().controls()):
            yield f"\n## Settings of {'the pipeline' if kind is Pipeline else ', '.join(names)}\n"
            yield from table(kind())
    for slot in Pipeline().controls():
        for choice in slot.choices if "." not in slot.path else ():
            part = getattr(Pipeline().changed({slot.path: choice}), slot.path)
            if isinstance(part, Settings):
                yield f"\n## `{slot.path}={choice}`\n"
                yield from table(part, f"{slot.path}.")


def page() -> str:
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
