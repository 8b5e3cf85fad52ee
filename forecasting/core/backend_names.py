"""Back ends by the names that users type."""

import re

from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import SettingError
from forecasting.core.pool import Pool
from forecasting.core.spark import Spark


def open_backend(name: str) -> Backend:
    if name == "serial":
        return Serial()
    if match := re.fullmatch(r"pool(?::([1-9]\d{0,2}))?", name):
        return Pool(int(match[1] or 0))
    if re.fullmatch(r"spark://.+|local\[([1-9]\d{0,2}|\*)\]", name):
        return Spark(name)
    raise SettingError(
        f"The back end must be serial, pool, pool:N, local[N] or spark://HOST:PORT, not '{name}'."
    )
