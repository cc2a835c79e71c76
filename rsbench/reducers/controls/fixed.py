"""A selection that was made elsewhere."""

from collections import Counter
from collections.abc import Sequence

from pydantic import PositiveInt

from rsbench.errors import InputError
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.reduct import Reduct, Step


@with_parameters
class Fixed(MultiScaleReducer):
    """Keeps the attributes that it is given, so that a selection from elsewhere can be evaluated.

    Parameters
    ----------
    attributes : names, or indexes from 0.
    at : the scale of each, from 1. Without it classifiers get raw values, and coverage is that of scale 1.

    Examples
    --------
    >>> Fixed(attributes=[1], at=[3]).fit([[1, 10], [9, 20], [2, 70], [8, 90]], list("aabb")).coverage_
    1.0
    """

    name = "fixed"

    attributes: Sequence[str | int] = ()
    at: Sequence[PositiveInt] | None = None

    def reduce(self, problem: Problem) -> Reduct:
        selected = tuple(map(problem.schema.index, self.attributes))
        for attribute, count in Counter(selected).items():
            if count > 1:
                raise InputError(
                    f"fixed: {problem.schema.names[attribute]!r} is listed {count} times; list it once"
                )
        if self.at is not None and len(self.at) != len(selected):
            raise InputError(
                f"fixed: at has {len(self.at)} scales for {len(selected)} attributes; give one each"
            )
        system = self.system(problem)
        chosen = {
            attribute: _available(system.scales, attribute, scale)
            for attribute, scale in zip(selected, self.at or [1] * len(selected), strict=True)
        }
        return Reduct(
            selected=selected,
            stop="the attributes were given",
            steps=tuple(
                Step(attribute, scale=chosen[attribute] if self.at else None) for attribute in selected
            ),
            scales=None if self.at is None else tuple(chosen.values()),
            coverage=system.coverage(
                [system.coded.tests(given)[scale - 1] for given, scale in chosen.items()]
            ),
        )


def _available(scales: Scales, attribute: int, scale: int) -> int:
    """The scale itself, or 1 where these rows show only two values of the attribute."""
    if scale > scales.planned[attribute]:
        name, coarsest = scales.schema.names[attribute], scales.planned[attribute]
        raise InputError(f"fixed: {name!r} has no scale {scale}; its coarsest is {coarsest}")
    return min(scale, scales.counts[attribute])
