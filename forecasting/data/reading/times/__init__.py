"""Cells into stamps, and stamps onto the local wall clock."""
