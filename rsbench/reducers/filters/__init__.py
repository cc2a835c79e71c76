"""Yardsticks from outside rough sets, which score each attribute."""

MEMBERS: dict[str, str] = {}
