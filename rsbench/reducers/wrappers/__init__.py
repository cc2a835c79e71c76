"""Reducers that ask a classifier what the attributes are worth."""

MEMBERS: dict[str, str] = {}
