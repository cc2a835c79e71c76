"""The reducers, as scikit-learn selectors. A reducer's module is imported when its name is used."""

from pkgutil import resolve_name
from typing import Any

from rsbench.reducers import controls, exact, filters, fuzzy, neighborhoods, partitions, relations, wrappers

# Each lists its `MEMBERS`: the key in configs, and the "module:Class" within the family's folder.
FAMILIES = (partitions, exact, wrappers, fuzzy, neighborhoods, relations, filters, controls)

BUILT_IN = {
    name: f"{family.__name__}.{place}" for family in FAMILIES for name, place in family.MEMBERS.items()
}


def __getattr__(name: str) -> Any:
    for place in BUILT_IN.values():
        if place.endswith(f":{name}"):
            return resolve_name(place)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
