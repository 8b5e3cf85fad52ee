import os

from hypothesis import settings

from forecasting.core.workers import ONE_THREAD

os.environ.update(ONE_THREAD)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
