"""Figures that look inside the data and the methods."""
