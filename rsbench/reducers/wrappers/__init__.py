"""Reducers that ask a classifier what the attributes are worth."""

MEMBERS = {"keep_accuracy": "keep_accuracy:KeepAccuracy"}
