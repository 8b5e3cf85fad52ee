"""Short-term electricity load forecasting."""
