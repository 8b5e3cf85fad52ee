"""Population optimisers that share one search loop."""
