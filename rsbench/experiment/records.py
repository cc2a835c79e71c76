"""Cross-validated cells as the rows of folds.csv, reducts.csv, grid.csv and summary.csv."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any

import numpy as np

from rsbench.experiment.digests import as_json
from rsbench.experiment.execution.workers import Failure
from rsbench.experiment.fits import Fit, Found
from rsbench.experiment.metrics import classification_stability, reduct_stability
from rsbench.experiment.protocols import Cell, first_failure
from rsbench.results.reading import COLUMNS, METRICS, SIZES

Row = dict[str, Any]

OK = {"status": "ok", "reason": ""}


def fold_rows(cell: Cell) -> Iterator[Row]:
    names = _names(cell)
    for i, (fold, fit) in enumerate(zip(cell.folds, cell.fits, strict=True)):
        chosen = set() if isinstance(cell.chosen, Failure) else set(cell.chosen[i].tolist())
        for point, parameters in enumerate(cell.algorithm.points):
            row = names | {
                "parameters": parameters,
                "repeat": fold.repeat,
                "fold": fold.fold,
                "chosen": point in chosen,
            }
            score, reduct = cell.scores[i][point], fit.reducts[point]
            if isinstance(score, Failure) or isinstance(reduct, Failure):
                yield row | vars(score)
            else:
                yield row | {name: score[name] for name in METRICS} | reduct.sizes | OK


def reduct_rows(fit: Fit) -> Iterator[Row]:
    names = {"dataset": fit.dataset.name, "algorithm": fit.algorithm.label}
    for parameters, reduct in zip(fit.algorithm.points, fit.reducts, strict=True):
        row = names | {"parameters": parameters, "repeat": fit.split.repeat, "fold": fit.split.fold}
        yield row | (vars(reduct) if isinstance(reduct, Failure) else _described(reduct, fit.dataset.names))


def grid_rows(cell: Cell) -> Iterator[Row]:
    for point, parameters in enumerate(cell.algorithm.points):
        failure = first_failure(fold[point] for fold in cell.scores)
        figures = vars(failure) if failure else _aggregates(cell, np.full((len(cell.folds), 1), point))
        yield _names(cell) | {"parameters": parameters} | figures


def summary_row(cell: Cell) -> Row:
    row = _names(cell) | {"choose": cell.algorithm.choose, "parameters": ""}
    if isinstance(cell.chosen, Failure):
        return row | vars(cell.chosen)
    if cell.chosen.min() == cell.chosen.max():
        row["parameters"] = list(cell.algorithm.points)[cell.chosen.min()]
    return row | _aggregates(cell, cell.chosen)


def _names(cell: Cell) -> Row:
    return {
        "protocol": cell.condition.protocol,
        "dataset": cell.dataset.name,
        "algorithm": cell.algorithm.label,
        "classifier": cell.classifier,
    }


def _described(reduct: Found, names: tuple[str, ...]) -> Row:
    return {
        "attributes": as_json([names[attribute] for attribute in reduct.selected]),
        "numbers": " ".join(str(attribute + 1) for attribute in reduct.selected),
        "scales": " ".join(map(str, reduct.scales)),
        "stop": reduct.stop,
        **reduct.sizes,
        **OK,
        **{name: detail for name, detail in reduct.details.items() if name not in COLUMNS["reducts"]},
    }


def _aggregates(cell: Cell, points: np.ndarray) -> Row:
    """Figures over the folds, where `points[fold]` lists the grid points to average within each."""
    picked: list[list[tuple[Any, Any]]] = [
        [(scores[point], fit.reducts[point]) for point in each]
        for scores, fit, each in zip(cell.scores, cell.fits, points.tolist(), strict=True)
    ]
    by_fold = np.array(
        [
            [[*(score[name] for name in METRICS), *found.sizes.values()] for score, found in fold]
            for fold in picked
        ]
    ).mean(axis=1)
    # Rounded, so that ten equal costs have that cost as their mean and 0 as their sd.
    means, spreads = by_fold.mean(axis=0).round(12), by_fold.std(axis=0, ddof=1).round(12)
    row = dict(zip(METRICS + SIZES, means.tolist(), strict=True))
    row |= {f"{name}_sd": spread for name, spread in zip(METRICS + SIZES, spreads.tolist(), strict=True)}
    count = cell.dataset.n_folds
    stabilities = [
        _stabilities(cell, [fold[position] for fold in picked[start : start + count]])
        for start in range(0, len(picked), count)
        for position in range(points.shape[1])
    ]
    return row | {name: sum(s[name] for s in stabilities) / len(stabilities) for name in stabilities[0]} | OK


def _stabilities(cell: Cell, folds: list[tuple[Any, Found]]) -> dict[str, float]:
    """Of one repeat. One reduct of the whole table has no stability of its own to measure."""
    packed = np.frombuffer(b"".join(b64decode(score["correct"]) for score, _ in folds), dtype=np.uint8)
    correct = np.unpackbits(packed.reshape(len(folds), -1), axis=1, count=len(cell.dataset.sample.labels))
    stabilities = {"stability": classification_stability(correct.view(bool))}
    if cell.condition.protocol == "nested":
        reducts = [frozenset(found.selected) for _, found in folds]
        stabilities |= reduct_stability(reducts, len(cell.dataset.names))
    return stabilities
