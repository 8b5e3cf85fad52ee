"""The recursive local model of Paper D."""
