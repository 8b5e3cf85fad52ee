"""Pieces into a Dataset: the columns' roles, their units and the grid."""
