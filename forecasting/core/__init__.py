"""What every other part builds on: settings, errors, progress, metrics and back ends."""
