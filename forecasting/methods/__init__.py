"""Forecasting methods, their contract and their registry."""
