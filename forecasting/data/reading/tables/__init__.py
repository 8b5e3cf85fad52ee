"""Tables into pieces: timed columns of numbers, one piece for each series."""
