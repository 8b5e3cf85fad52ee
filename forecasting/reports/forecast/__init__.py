"""Figures and sentences about forecasts."""
