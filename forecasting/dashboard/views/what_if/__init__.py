"""The What-if page's parts."""
