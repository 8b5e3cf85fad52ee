"""A method with each of its parts removed in turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from forecasting.core.errors import SettingError
from forecasting.core.settings import NO_PART
from forecasting.methods.contract import Method
from forecasting.methods.registry import METHODS, Methods, Variant, choose

# A part is called by its kind if that is here, else by its setting.
PART_NAMES = {
    "vmd": "VMD",
    "pca": "PCA",
    "rfe": "RFE",
    "subset": "subset search",
    "cluster": "clustering",
    "optimizer": "optimiser",
    "decompose.optimizer": "VMD tuning",
}
# Networks that are a plain LSTM with one more part.
LSTM_PARTS = {"lstm-attention": "attention", "cnn-lstm": "convolution"}


def can_ablate(variant: Variant) -> bool:
    return not variant.missing and any(_removals(variant.method))


def including(name: str, methods: Methods) -> tuple[str, list[Variant]]:
    """The name of the method to ablate, and the methods with that one among them."""
    chosen = choose(methods)
    if any(variant.name == name for variant in chosen):
        return name, chosen
    full, *more = choose(name)
    if more:
        raise SettingError("Name one method to ablate.")
    return full.name, [full, *chosen]


def with_ablations(variants: Sequence[Variant], name: str) -> list[Variant]:
    """The variant called `name`, then it without each part, then the other variants."""
    full = next(variant for variant in variants if variant.name == name)
    if not can_ablate(full):
        able = ", ".join(each for each in METHODS if can_ablate(Variant(each, each)))
        raise SettingError(f"{name} has no part to remove. These have: {able}.")
    method, preset = full.method, full.entry.method
    fewer = [
        replace(
            full,
            name=f"{name} without {part}",
            changes=method.changed(changes).changes_from(preset),
        )
        for part, changes in _removals(method)
    ]
    others = [variant for variant in variants if variant is not full]
    if taken := {variant.name for variant in fewer} & {variant.name for variant in others}:
        raise SettingError(f"The ablation needs the name '{min(taken)}'. Rename that variant.")
    return [full, *fewer, *others]


def _removals(method: Method) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each part's name, and the changes that take it out and leave the rest as it is."""
    controls = {control.path: control for control in method.controls()}
    for path, control in controls.items():
        value = str(control.value)
        if NO_PART in control.choices and value != NO_PART:
            yield PART_NAMES.get(value) or PART_NAMES.get(path, value), {path: NO_PART}
        elif path == "trace" and control.value:
            yield "tracking", {path: 0}
        elif path == "learner" and value in LSTM_PARTS:
            plain = method.changed({path: "lstm"}).controls()
            shared = (c.path for c in plain if c.path.startswith("learner.") and c.path in controls)
            yield LSTM_PARTS[value], {path: "lstm"} | {p: controls[p].value for p in shared}
