"""The default forecaster and its members."""
