"""Classifiers that learn rules, and the rules as plain data."""
