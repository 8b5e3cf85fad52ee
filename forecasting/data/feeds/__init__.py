"""Weather from a service, for a place that the user names."""
