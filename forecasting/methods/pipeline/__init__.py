"""Papers A, B, C and E as one pipeline: decompose, cluster, reduce, tune, learn."""
