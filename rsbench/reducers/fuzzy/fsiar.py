"""Fuzzy self-information attribute reduction."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Annotated, cast

import numpy as np
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from rsbench.errors import InputError
from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.fuzzy.self_information import (
    hold,
    score_candidates,
    score_changes,
    self_information,
    sum_losses,
)
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Columns, Thresholds
from rsbench.reducers.fuzzy.model import (
    Approximations,
    approximate,
    approximate_in_batches,
    as_depths,
    fuzzy_decision,
)
from rsbench.reducers.reduct import INSEPARABLE, Reduct, Step
from rsbench.reducers.search import forward_search

Group = Sequence[str | int]
NamedGroups = tuple[tuple[str | int, tuple[str | int, ...]], ...]


def _in_plain_words(groups: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(groups)
    except ValidationError:
        raise ValueError("it should be a list of lists of attributes, or map names to such lists") from None


@with_parameters
class FSIAR(Reducer):
    """Keeps fuzzy self-information, with a threshold adapted to each attribute.

    Two rows are similar on an attribute, by a Gaussian kernel, when their distance is among its smallest
    share `k`. Each attribute or group is a granulation that approximates the fuzzy classes, and a family
    takes the best of its members in every cell. With α the ratio of lower to upper approximations,
    FSI = −(1 − α) ln α. The search starts from the core and adds the granulation of lowest FSI until it
    is within `epsilon` of the whole family's. Ties go to the lowest attribute index.

    The fuzzy decision, and each group, looks at the share `k` of all pairs of rows: O(k·n²·m) at worst.
    The rest takes O(n log n) for each attribute and class. Approximations beyond 64 MB are worked out
    again when needed, so memory is O(n·m), and some 50 bytes for each row and class.

    Parameters
    ----------
    k : the quantile of an attribute's pair distances that is its threshold.
    m : the position between two neighbouring distances; 0.5 gives the Hazen quantile.
    sigma : the width of the Gaussian kernel.
    groups : lists of attributes, or a mapping of names to such lists, that are kept or dropped whole.
    epsilon : by how much FSI may exceed that of all attributes.

    Attributes
    ----------
    fsi_all_, fsi_selected_ : FSI of all attributes and of the reduct.

    Examples
    --------
    >>> FSIAR().fit([[5, 0.0], [7, 0.1], [5, 0.9], [7, 1.0]], ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fsiar"
    source = (
        "Fuzzy self-information attribute reduction on optimistic multi-granulation fuzzy decision rough "
        "sets with adaptive thresholds (in Chinese)"
    )
    usual_grid = {"k": "0.1:0.9:0.1", "epsilon": "0:0.05:0.005"}
    departure = (
        "Nominal values are similar only when equal, and if the FSI of all attributes is infinite, "
        "everything is kept."
    )

    k: Annotated[float, Field(gt=0, lt=1)] = 0.1
    m: Annotated[float, Field(ge=0, le=1)] = 0.5
    sigma: PositiveFloat = 1.0
    groups: Annotated[Sequence[Group] | Mapping[str | int, Group] | None, WrapValidator(_in_plain_words)] = (
        None
    )
    epsilon: NonNegativeFloat = 0.01

    def reduce(self, problem: Problem) -> Reduct:
        named = self.groups.items() if isinstance(self.groups, Mapping) else enumerate(self.groups or (), 1)
        groups = tuple((name, tuple(members)) for name, members in named)
        thresholds = problem.shared(_thresholds, self.k, self.m)
        return problem.shared(_Family, thresholds, self.sigma, groups).reduct(self.epsilon)


def _thresholds(problem: Problem, k: float, m: float) -> Thresholds:
    pairs = problem.n_rows * (problem.n_rows - 1) // 2
    rank, fraction = divmod(min(max(pairs * k + m, 1), pairs), 1)
    low, high = problem.shared(_ranked_distances, int(rank))
    return Thresholds.at(problem, low + fraction * (high - low))


def _ranked_distances(problem: Problem, rank: int) -> Floats:
    return problem.shared(Columns).ranked_distances(rank)


def _granulations(problem: Problem, groups: NamedGroups) -> dict[tuple[int, ...], str]:
    """Each granulation's attributes, in index order, and what the trace notes beside it."""
    notes: dict[tuple[int, ...], str] = {}
    for name, members in groups:
        if not members:
            raise InputError(f"fsiar: group {name!r} is empty; list its attributes or leave it out")
        try:
            notes.setdefault(tuple(sorted(set(map(problem.schema.index, members)))), f"group {name}")
        except InputError as error:
            raise InputError(f"fsiar: group {name!r}: {error}") from None
    alone = set(range(problem.n_attributes)).difference(*notes)
    return dict(sorted((notes | {(attribute,): "" for attribute in alone}).items()))


def _classes_and_complements(decision: Floats) -> Floats:
    """Of two classes, each is the other's complement already."""
    classes, rows = decision.shape
    if classes == 2:
        return decision.copy()
    sets = np.empty((2 * classes, rows))
    sets[:classes] = decision
    np.subtract(1, sets[:classes], out=sets[classes:])
    return sets


class _Family:
    """The approximations under every granulation, and the searches of all ε on them."""

    def __init__(self, problem: Problem, thresholds: Thresholds, sigma: float, groups: NamedGroups) -> None:
        self.notes = problem.shared(_granulations, groups)
        self.granulations = list(self.notes)
        self.classes, self.rows = problem.n_classes, problem.n_rows
        sets = _classes_and_complements(fuzzy_decision(problem, thresholds, sigma))
        unchanged = np.zeros(len(sets))
        self.fsi_of_a_constant = self_information(sets.min(axis=1), unchanged, self.classes, 1)
        self.depths = as_depths(sets, sigma)
        self.approximate = partial(approximate, problem, thresholds, sigma, self.depths)
        sums = []
        for cells in approximate_in_batches(problem, thresholds, sigma, self.depths, self.granulations):
            sums.append(sum_losses(cells.lower, cells.offsets, cells.codes))
        self.cells = cells if len(sums) == 1 else None
        self.constant = np.diff(cells.offsets) == 1
        totals, losses = map(np.hstack, zip(*sums, strict=True))
        self.fsi_without = score_changes(totals, losses, self.classes, self.rows)
        self.fsi_all = self_information(totals, unchanged, self.classes, self.rows)
        self._paths: dict[tuple[int, ...], tuple[Step, ...]] = {}
        self._reducts: dict[float, Reduct] = {}

    def reduct(self, epsilon: float) -> Reduct:
        if epsilon not in self._reducts:
            enough = self.fsi_all + epsilon + SLACK
            path = self._search(enough)
            steps = self._by_attribute(path)
            details = {"fsi_all": self.fsi_all, "fsi_selected": cast(float, path[-1].value)}
            self._reducts[epsilon] = Reduct(
                tuple(steps), self._stop(enough), _Selection.name, tuple(steps.values()), details=details
            )
        return self._reducts[epsilon]

    def _search(self, enough: float) -> Sequence[Step]:
        """The steps, in terms of granulations. Searches from the same core share their path."""
        if self.fsi_all == inf:
            return [Step(g, inf) for g in range(len(self.granulations))]
        core = tuple(np.flatnonzero(self.fsi_without > enough).tolist())
        for length, step in enumerate(self._paths.get(core, ()), 1):
            if length >= len(core) and cast(float, step.value) <= enough:
                return self._paths[core][:length]
        self._paths[core] = forward_search(
            _Selection(self), len(self.granulations), enough=lambda fsi: fsi <= enough, core=core
        ).steps
        return self._paths[core]

    def _stop(self, enough: float) -> str:
        if self.fsi_all == inf:
            return (
                f"{INSEPARABLE} at this k: the FSI of all attributes is infinite, so all are "
                "kept; try a smaller k, or groups"
            )
        if self.fsi_of_a_constant <= enough:
            return (
                f"{INSEPARABLE} at this k: the fuzzy decision is blurred into the class "
                "priors, so any attribute is enough; try a smaller k"
            )
        return "FSI is within epsilon of that of all attributes"

    def _by_attribute(self, steps: Sequence[Step]) -> dict[int, Step]:
        """A step for each new attribute of each granulation. The first of a group carries its gain."""
        spread: dict[int, Step] = {}
        for step in steps:
            granulation, gain = self.granulations[step.attribute], step.gain
            note = ", ".join(filter(None, (step.note, self.notes[granulation])))
            for attribute in granulation:
                if attribute not in spread:
                    spread[attribute], gain = Step(attribute, step.value, gain, note=note), None
        return spread


class _Selection:
    """FSI of a growing part of a family."""

    name = "FSI"
    lower_is_better = True

    def __init__(self, family: _Family) -> None:
        self.family = family
        self.held = np.zeros(family.depths.shape)
        self.gains = np.full((len(family.granulations), len(family.depths)), np.inf)

    def scores(self, candidates: Indexes) -> Floats:
        family, totals = self.family, self.held.sum(axis=1)
        if family.cells:
            fsi = self._score(family.cells, totals, self.gains, candidates)
        else:
            # The last known gains bound each score, which spares most approximations.
            fsi, best = score_changes(totals, self.gains[candidates], family.classes, family.rows), inf
            for i in fsi.argsort():
                if fsi[i] <= best + 2 * SLACK:
                    g = candidates[i]
                    fsi[i] = self._score(self._alone(g), totals, self.gains[g : g + 1], np.array([0]))[0]
                    best = min(best, fsi[i])
        return np.array([fsi, family.constant[candidates]])

    def add(self, attribute: int) -> None:
        cells, g = (self.family.cells, attribute) if self.family.cells else (self._alone(attribute), 0)
        hold(cells.lower, cells.offsets[g], cells.codes[g], self.held)

    def _alone(self, g: int) -> Approximations:
        return self.family.approximate([self.family.granulations[g]])

    def _score(self, cells: Approximations, totals: Floats, gains: Floats, candidates: Indexes) -> Floats:
        arrays = cells.lower, cells.offsets, cells.codes
        return score_candidates(*arrays, self.family.classes, self.held, totals, gains, candidates)
