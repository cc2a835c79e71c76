"""The parameters `include` and `exclude`."""

from collections.abc import Sequence

import numpy as np

from rsbench.errors import InputError, listing
from rsbench.kernels.compiling import Flags
from rsbench.model.table import Schema


def included_and_allowed(
    reducer: str, include: Sequence[str | int], exclude: Sequence[str | int], schema: Schema
) -> tuple[Flags, Flags]:
    """Which attributes must be chosen, and which may. `reducer` is the name that a refusal gives."""
    included, excluded = np.zeros((2, len(schema.names)), dtype=np.bool_)
    for key, attributes, flags in (("include", include, included), ("exclude", exclude, excluded)):
        try:
            flags[[schema.index(attribute) for attribute in attributes]] = True
        except InputError as error:
            raise InputError(f"{reducer}: {key}: {error}") from None
    if both := [repr(schema.names[attribute]) for attribute in np.flatnonzero(included & excluded)]:
        raise InputError(f"{reducer}: include and exclude both name {listing(both)}; keep one of the two")
    if excluded.all():
        raise InputError(f"{reducer}: exclude names every attribute; leave at least one")
    return included, ~excluded
