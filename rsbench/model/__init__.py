"""The decision table, its labels, folds, scales and costs, and the problem that a reducer is given."""
