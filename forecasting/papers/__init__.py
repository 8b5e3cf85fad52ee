"""The five papers' own experiments, with their claims."""
