"""Forecasting methods, their contract and their registry."""

import sys

from forecasting.core.callable_package import CallablePackage

sys.modules[__name__].__class__ = CallablePackage
