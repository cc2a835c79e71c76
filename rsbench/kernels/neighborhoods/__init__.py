"""Kernels on the distances between rows."""
