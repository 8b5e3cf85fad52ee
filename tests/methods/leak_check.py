"""The registered methods, cut short for the leak check."""

from forecasting.methods.registry import METHODS, Variant

# A search or a network that peeks does so from its first steps.
SHORTER = {"learner.epochs": 2, "learner.trees": 10, "budget": 8}


def shortened(name):
    paths = {control.path for control in METHODS[name].method.controls()}
    return Variant(name, name, {path: SHORTER[path] for path in SHORTER.keys() & paths})
