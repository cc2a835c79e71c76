"""What a printed figure can be, besides a metric or a parameter."""

from typing import NamedTuple


class Unit(NamedTuple):
    title: str
    is_percent: bool = False


STABILITY = "stability"
OF_REDUCTS = {
    "n_attributes": Unit("Number of attributes"),
    "reduction_ratio": Unit("Reduction ratio", is_percent=True),
    "coverage": Unit("Coverage", is_percent=True),
    "ttc": Unit("Total test cost"),
    "attributes": Unit("Attributes"),
    "scales": Unit("Scales"),
}
