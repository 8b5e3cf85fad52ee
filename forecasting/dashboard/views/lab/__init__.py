"""The Optimiser lab's parts."""
