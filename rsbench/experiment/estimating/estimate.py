"""Adds up the probes of a plan's reducers and judges over its grids and folds."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf, log
from statistics import fmean
from typing import Any

import numpy as np

from rsbench.errors import listing
from rsbench.execution.tasks import Backend
from rsbench.experiment.estimating.probe import Probe, Shape, Timed, Work, probed
from rsbench.experiment.judging import Judging
from rsbench.experiment.planning.algorithms import PlannedAlgorithm
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import TIMED_SUBSETS, Plan
from rsbench.experiment.reducing import Reducing
from rsbench.model.folds import INNER_FOLDS
from rsbench.model.splits import Split
from rsbench.progress import Progress

_MOST_POINTS = 128
# A probe stands for another table whose rows and attributes, together, are within a factor of its own.
# The factor is small where a new probe costs next to nothing.
_ALIKE, _ALIKE_IF_CHEAP, _CHEAP_SECONDS = 16, 1.5, 0.01
# What the slowest built-in reducer, and a plug-in in plain Python, get through in well under an hour.
_PAIR_OPERATIONS, _PAIR_OPERATIONS_OF_A_PLUGIN = 1e12, 1e10
# The same for judges, in rows over all their scores. The others count as forests.
_ROWS_JUDGED = defaultdict(lambda: 5e6, dict.fromkeys(["knn", "cart", "naive_bayes", "lda"], 2e8))


@dataclass
class Estimate:
    """Processor seconds from scratch, by reducer or judge and data set. `unknown` failed on their samples."""

    seconds: defaultdict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    unknown: set[str] = field(default_factory=set)

    def on(self, cores: int) -> float:
        return sum(self.seconds.values()) / cores

    def in_words(self, cores: int) -> str:
        sentences = []
        if self.seconds:
            label, dataset = max(self.seconds, key=self.seconds.__getitem__)
            share = self.seconds[label, dataset] / self.on(1)
            machine = f"{cores} cores" if cores > 1 else "one core"
            sentences += [
                f"From scratch, this takes {_duration(self.on(cores))} on {machine}.",
                f"The largest part, {share:.0%}, is {label} on {dataset}.",
                "That is a rough estimate from fits on small samples, and can be wrong several times over.",
            ]
        if self.unknown:
            sentences.append(f"What failed on its sample is not counted: {listing(sorted(self.unknown))}.")
        return " ".join(sentences)


def _duration(seconds: float) -> str:
    """To one digit, since no more is known."""
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"
    return "about a minute" if seconds >= 30 else "under a minute"


def may_take_hours(plan: Plan) -> bool:
    """A bound from the sizes alone, which spares an ordinary run the probes."""
    share = 0.0
    for dataset, algorithm in plan.pairings():
        rows, attributes = len(dataset.table), len(dataset.names)
        operations = rows**2 * attributes * min(attributes, 100)
        limit = _PAIR_OPERATIONS_OF_A_PLUGIN if algorithm.reducer.is_plugin else _PAIR_OPERATIONS
        fits = _n_fits(plan, dataset, algorithm) * algorithm.n_points
        scores = sum(_n_splits(plan, dataset, algorithm)) * algorithm.n_points
        share += fits * operations / limit
        share += sum(scores * rows / _ROWS_JUDGED[judge.name] for judge in plan.judges.values())
    return share >= 1


def estimate(plan: Plan, backend: Backend, progress: Progress) -> Estimate:
    probes, result = _Probes(backend), Estimate()
    limit = plan.config.time_limit or inf
    pairings = sorted(plan.pairings(), key=lambda pairing: -pairing[0].table.conditions.cells.size)
    for done, (dataset, algorithm) in enumerate(pairings):
        progress("Estimating the time", done, len(pairings))
        whole = Shape(len(dataset.table), len(dataset.names))
        n_fits, (nested, of_whole) = _n_fits(plan, dataset, algorithm), _n_splits(plan, dataset, algorithm)
        n_reducts, size = 1.0, whole.attributes
        if not algorithm.imported:
            probe = probes.of(_kind(algorithm), dataset, whole, n_fits, _reducing(algorithm))
            if probe is None:
                result.unknown.add(algorithm.label)
                continue
            more_points = max(algorithm.n_points / _MOST_POINTS, 1)
            seconds = min(probe.seconds_at(whole) * more_points, limit * algorithm.n_points)
            result.seconds[algorithm.label, dataset.name] += n_fits * seconds
            n_reducts, size = _found(probe, whole)
            n_reducts *= more_points
        is_tuned = algorithm.choose == "best_accuracy" and n_reducts > 1
        times = n_reducts * (of_whole + nested * (INNER_FOLDS if is_tuned else 1))
        kept = Shape(whole.rows, max(round(size), 1))
        for label in plan.judges:
            if probe := probes.of(("judge", label), dataset, kept, times, _judging(plan, label)):
                result.seconds[label, dataset.name] += times * min(probe.seconds_at(kept), limit)
            else:
                result.unknown.add(label)
    return result


class _Probes:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._taken: dict[object, list[tuple[Shape, Probe | None]]] = {}

    def of(
        self, kind: object, dataset: PlannedDataset, whole: Shape, times: float, work: Work
    ) -> Probe | None:
        taken = self._taken.setdefault(kind, [])
        for shape, probe in taken:
            factor = _ALIKE_IF_CHEAP if probe and probe.seconds < _CHEAP_SECONDS else _ALIKE
            if sum(abs(log(a / b)) for a, b in zip(shape, whole, strict=True)) <= log(factor):
                return probe
        taken.append((whole, probed(dataset, whole, times, work, self._backend)))
        return taken[-1][1]


def _kind(algorithm: PlannedAlgorithm) -> object:
    """Entries that differ only in a number, such as a radius, share their probes."""
    words = sorted((key, value) for key, value in algorithm.fixed.items() if isinstance(value, str))
    return algorithm.reducer, algorithm.n_points, repr(algorithm.prefilter), tuple(words)


def _n_splits(plan: Plan, dataset: PlannedDataset, algorithm: PlannedAlgorithm) -> tuple[int, int]:
    """In how many an algorithm's reducts are judged: under `nested` or noise, and under `whole_table`."""
    splits, protocols = dataset.n_folds * plan.config.validation.repeats, plan.config.validation.protocol
    runs = Counter(protocols + ["nested" for _ in plan.noises()])
    nested, whole = (
        runs[protocol] if algorithm in plan.algorithms_on(dataset.name, protocol) else 0
        for protocol in ("nested", "whole_table")
    )
    return splits * nested, splits * whole


def _n_fits(plan: Plan, dataset: PlannedDataset, algorithm: PlannedAlgorithm) -> float:
    """How often its whole grid is fitted. A timed share counts as that share of a fit."""
    config, (nested, of_whole) = plan.config, _n_splits(plan, dataset, algorithm)
    fits = nested + min(of_whole, 1) + TIMED_SUBSETS * sum([*config.timing.rows, *config.timing.attributes])
    if config.cost_draws and algorithm.reducer.cost_sensitive:
        fits += config.cost_draws.count * len(config.cost_draws.distributions)
    return fits


def _reducing(algorithm: PlannedAlgorithm) -> Work:
    def work(sample: PlannedDataset) -> tuple[Timed, list[Any]]:
        given = algorithm.inherited_from(sample)
        if algorithm.entry.size_of:
            given["k"] = min(10, len(sample.names))
        task = Reducing(_one_fold(sample), algorithm.reducer, given, algorithm.prefilter)
        points = list(algorithm.settings_of_points.values())[:_MOST_POINTS]
        return Timed(task, keeps_values=True, may_not_end="work_limit" in points[0]), points

    return work


def _judging(plan: Plan, label: str) -> Work:
    def work(sample: PlannedDataset) -> tuple[Timed, list[Any]]:
        task = Judging(_one_fold(sample), plan.judges[label], sample.scaling, "test rows and stability")
        tests = tuple((attribute, 0) for attribute in range(len(sample.names)))
        return Timed(task, keeps_values=False, may_not_end=False), [tests]

    return work


def _one_fold(sample: PlannedDataset) -> Split:
    return Split(len(sample.table), sample.seed, np.arange(0, len(sample.table), 10))


def _found(probe: Probe, whole: Shape) -> tuple[float, float]:
    """How many distinct reducts a grid has, and their size. One that kept its whole sample keeps all."""
    reducts = {
        frozenset(zip(facts["selected"], facts["scales"] or facts["selected"], strict=True))
        for facts in map(json.loads, probe.values)
    }
    size = fmean(map(len, reducts)) if reducts else probe.shape.attributes
    return len(reducts) or 1, whole.attributes if size == probe.shape.attributes else min(
        size, whole.attributes
    )
