"""Roughly how long a plan will take, from fits that are timed on samples of its data."""
