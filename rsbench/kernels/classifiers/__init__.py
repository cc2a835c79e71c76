"""Kernels of rsbench's own classifiers."""
