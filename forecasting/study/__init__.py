"""A user's work: data, choices and issued forecasts, and the file that keeps them."""

import sys

from forecasting.core.callable_package import CallablePackage

sys.modules[__name__].__class__ = CallablePackage
