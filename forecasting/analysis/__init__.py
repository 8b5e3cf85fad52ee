"""Decomposition, clustering, reduction and phase-space analysis of load."""
