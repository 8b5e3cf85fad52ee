"""The registered methods as test cases. One that cannot run here shows as a skip."""

import pytest

from forecasting.methods.registry import METHODS, NAIVE


def skip_if_missing(name):
    install = METHODS[name].method.missing_extra()
    return pytest.mark.skipif(bool(install), reason=f"{name} needs an extra: {install}")


EVERY_METHOD = [
    pytest.param(name, marks=[skip_if_missing(name)] + [pytest.mark.slow] * (name not in NAIVE))
    for name in METHODS
]
