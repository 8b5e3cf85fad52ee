"""The coming days' forecast, with its risks, explanations and scenarios."""
