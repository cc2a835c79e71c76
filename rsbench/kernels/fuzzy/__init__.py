"""Kernels of fuzzy rough sets."""
