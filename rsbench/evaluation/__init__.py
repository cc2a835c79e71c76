"""Judges of a reduct: classifiers and clusterers, their input, and the metrics of their predictions."""
