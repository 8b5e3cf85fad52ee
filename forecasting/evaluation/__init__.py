"""Backtests and the tests of their significance."""
