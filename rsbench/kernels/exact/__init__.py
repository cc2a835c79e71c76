"""Kernels of the exact searches."""
