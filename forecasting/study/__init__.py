"""A user's work: data, choices and issued forecasts, and the file that keeps them."""
