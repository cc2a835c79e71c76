"""Kernels for tolerance and dominance relations."""
