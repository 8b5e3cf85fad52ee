import os
import tempfile
from importlib.util import find_spec

import pytest
from hypothesis import settings

from forecasting.core.errors import LoadscopeError
from forecasting.core.workers import ONE_THREAD

STUDIES = tempfile.TemporaryDirectory()  # so that no test touches a user's own
os.environ.update(ONE_THREAD, LOADSCOPE_STUDIES=STUDIES.name)
os.environ["LOADSCOPE_WEATHER_URL"] = "nowhere"  # no test may reach the real service
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """On a machine that has no torch, a test that stops for want of it is a skip."""
    try:
        return (yield)
    except (LoadscopeError, ModuleNotFoundError) as error:
        if not find_spec("torch") and "torch" in str(error):
            pytest.skip("needs torch")
        raise
