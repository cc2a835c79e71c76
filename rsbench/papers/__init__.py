"""Checks a paper: its printed figures and claims against stored results."""
