"""A user's algorithm as entries of the league's config."""

from collections.abc import Sequence
from typing import Any

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.errors import InputError, listing, suggestion
from rsbench.experiment.config.document import parse_setting
from rsbench.league.budget import grid_for, sizes_for
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.registry import reducer_class

# Keys of a config's entry that would take the algorithm off the league's terms.
_FIXED = ("name", "datasets", "protocols", "size_of", "choose")


def chosen_algorithm(defined: Sequence[str], wanted: str | None, file: object) -> str:
    if not defined:
        raise InputError(f"{file} defines no algorithm; write one as a function (X, y, ...)")
    if wanted is None and len(defined) > 1:
        raise InputError(f"{file} defines {listing(defined)}; name one with --algorithm")
    if wanted is not None and wanted not in defined:
        raise InputError(f"{file} defines no algorithm {wanted!r}; {suggestion(wanted, defined)}")
    return wanted or defined[0]


def guest_entries(name: str, settings: Sequence[str], datasets: Sequence[str]) -> list[dict[str, Any]]:
    """Its grid is what `settings` give. Without any, and for a ranking's `k`, the league's rules give it."""
    given = dict(map(parse_setting, settings))
    for key in _FIXED:
        if key in given:
            raise InputError(f"--set {key}: the league fixes that; --set gives the parameters of {name}")
    reducer = reducer_class(name)
    parameters = given if given.keys() - {"label"} else grid_for(reducer) | given
    entry = {"name": name, "label": name, "choose": "best_accuracy", **parameters}
    if not issubclass(reducer, Ranking) or "k" in given:
        return [entry]
    by_sizes: dict[tuple[int, ...], list[str]] = {}
    for dataset in datasets:
        by_sizes.setdefault(tuple(sizes_for(CATALOGUE[dataset].default_attributes)), []).append(dataset)
    return [entry | {"k": list(sizes), "datasets": names} for sizes, names in by_sizes.items()]
