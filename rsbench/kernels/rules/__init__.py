"""Kernels that find rules and count their votes."""
