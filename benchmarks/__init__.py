"""Accuracy and speed, each measured beside its target."""
