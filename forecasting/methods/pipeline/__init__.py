"""The pipeline of which the systems of Papers A, B, C and E are presets."""
