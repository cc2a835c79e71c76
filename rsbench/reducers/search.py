"""The forward search that reducers share, and their one rule for ties."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite
from typing import Protocol

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.reducers.reduct import Reduct, Step


class Measure(Protocol):
    """A measure of a growing set of attributes, which starts empty."""

    name: str
    lower_is_better: bool

    def scores(self, candidates: Indexes) -> Floats:
        """The measure with each candidate added. Further rows, if any, break ties, the lowest winning.

        A candidate that provably cannot win or tie may get any score that loses.
        """

    def add(self, attribute: int) -> None: ...


def lowest(first: Floats, *tie_breakers: Floats) -> int:
    """The position that is lowest on the first criterion, then on the next; the first one of a full tie."""
    tied = (first <= first.min() + SLACK).nonzero()[0]
    for scores in tie_breakers:
        if len(tied) > 1:
            tied = tied[scores[tied] <= scores[tied].min() + SLACK]
    return int(tied[0])


def ascending(scores: Floats) -> Indexes:
    """Positions by ascending score. Those within the slack of their neighbours go by position."""
    order = np.argsort(scores, kind="stable")
    tie_group = np.cumsum(np.diff(scores[order], prepend=scores[order[:1]]) > SLACK)
    return order[np.lexsort((order, tie_group))]


def forward_search(
    measure: Measure,
    count: int,
    *,
    enough: Callable[[float], bool] | None = None,
    least_gain: float | None = None,
    core: Sequence[int] = (),
    order: Indexes | None = None,
    empty_value: float | None = None,
    reached: str = "the selection is as good as all attributes",
) -> Reduct:
    """Add the `core`, then the best of `count` attributes (or the next in `order`), again and again.

    The search stops once `enough(value)` holds, for the reason `reached`; or, without adding, when the
    gain is at most `least_gain`; or when none is left. It always takes at least one attribute.
    """
    sign = 1.0 if measure.lower_is_better else -1.0
    remaining = np.arange(count) if order is None else order
    steps: list[Step] = []
    value, stop = empty_value, "no attribute is left"
    while len(remaining):
        in_core = len(steps) < len(core)
        if in_core:
            candidates = np.array([core[len(steps)]])
        else:
            candidates = remaining if order is None else remaining[:1]
        scores, *tie_breakers = np.atleast_2d(measure.scores(candidates))
        best = lowest(sign * scores, *tie_breakers)
        attribute, score = int(candidates[best]), float(scores[best])
        gain = sign * (value - score) + 0.0 if value is not None and isfinite(value) else None
        optional = bool(steps) and not in_core
        if optional and least_gain is not None and gain is not None and gain <= least_gain + SLACK:
            margin = f" by over {least_gain:g}" if least_gain else ""
            stop = f"no further attribute improves {measure.name}{margin}"
            break
        value = score
        steps.append(Step(attribute, value, gain, note="core" if in_core else ""))
        if len(steps) >= len(core) and enough is not None and enough(value):
            stop = reached
            break
        measure.add(attribute)
        remaining = remaining[remaining != attribute]
    return Reduct(tuple(step.attribute for step in steps), stop, measure.name, tuple(steps))


def keeping(reduct: Reduct, needed: list[int]) -> Reduct:
    """The reduct without the attributes that are not `needed`, and with a step for each of those."""
    dropped = [attribute for attribute in reduct.selected if attribute not in needed]
    return replace(
        reduct,
        selected=tuple(attribute for attribute in reduct.selected if attribute in needed),
        steps=(*reduct.steps, *(Step(attribute, note="dropped: no longer needed") for attribute in dropped)),
    )


def backward_pass(reduct: Reduct, enough: Callable[[list[int]], bool]) -> Reduct:
    """Go from the last attribute added to the first, and drop each without which the rest are `enough`.

    The measure need not be monotone. At least one attribute stays.
    """
    kept = list(reduct.selected)
    for attribute in reversed(reduct.selected):
        rest = [other for other in kept if other != attribute]
        if rest and enough(rest):
            kept = rest
    return keeping(reduct, kept)
