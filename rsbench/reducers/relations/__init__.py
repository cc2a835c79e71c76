"""Reducers for tables with gaps or ordered classes."""

MEMBERS: dict[str, str] = {
    "tolerance": "tolerance:Tolerance",
    "dominance": "dominance:Dominance",
}
