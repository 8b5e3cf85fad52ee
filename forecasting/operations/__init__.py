"""Outlooks, scenarios, studies and fleets."""
