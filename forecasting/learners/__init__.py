"""Regressors: arrays in, arrays out."""
