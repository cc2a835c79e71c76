"""Kernels on binned tables."""
