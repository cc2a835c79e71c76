"""Searches that prove their answer: the cheapest selection, and all reducts."""

MEMBERS: dict[str, str] = {
    "min_cost": "min_cost:MinCost",
}
