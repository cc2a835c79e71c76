"""A reducer's parameters for a part of a table's attributes."""

from collections.abc import Mapping, Sequence
from typing import Any

from rsbench.model.costs import Prices
from rsbench.model.table import Schema


def narrowed(parameters: Mapping[str, Any], schema: Schema, kept: Sequence[int]) -> dict[str, Any]:
    """The `costs` and `scales` lose what they say about the attributes that are not kept."""
    result, names = dict(parameters), {schema.names[attribute] for attribute in kept}
    if parameters.get("costs") is not None:
        entries = Prices.of(parameters["costs"], schema).entries
        result["costs"] = {schema.names[attribute]: entries[attribute] for attribute in kept}
    if scaling := parameters.get("scales"):
        cuts = {name: points for name, points in scaling.cuts.items() if name in names}
        groups = {name: values for name, values in scaling.groups.items() if name in names}
        result["scales"] = scaling.model_copy(update={"cuts": cuts, "groups": groups})
    return result
