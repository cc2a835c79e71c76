"""Stratified folds in which rows that would leak into each other stay together."""

import heapq

import numpy as np
import pandas as pd

from rsbench.kernels.compiling import Codes, Indexes

INNER_FOLDS = 5
# With this many cases, a table that has too few for the folds that are wanted is left out one case at a time.
_ENOUGH_TO_LEAVE_ONE_OUT = 10


def fold_count(labels: Codes, cases: Indexes, wanted: int) -> int:
    """As many as wanted. A tiny table gets so few that each can hold every class."""
    available = len(pd.unique(cases))
    if available >= min(wanted, _ENOUGH_TO_LEAVE_ONE_OUT):
        return min(wanted, available)
    return min(available, max(2, available // len(np.unique(labels))))


def assign_folds(labels: Codes, cases: Indexes, count: int, seed: int) -> Indexes:
    """Each row's fold, from 0. By class and falling size, each case goes where its class is rarest."""
    _, case_of_row, sizes = np.unique(cases, return_inverse=True, return_counts=True)
    majority = _majorities(labels, case_of_row)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(sizes)), -sizes, majority))
    fold_of_case = np.empty(len(sizes), dtype=np.int64)
    loads = [(0, 0, fold) for fold in range(count)]  # rows of this class, rows in all, fold
    for members in np.split(order, np.flatnonzero(np.diff(majority[order])) + 1):
        loads = sorted((0, total, fold) for _, total, fold in loads)
        if sizes[members[0]] == 1:
            # Single rows simply go round, which is far quicker.
            turns = np.arange(len(members)) % count
            fold_of_case[members] = np.array([fold for _, _, fold in loads])[turns]
            added = np.bincount(turns, minlength=count).tolist()
            loads = [(0, total + more, fold) for (_, total, fold), more in zip(loads, added, strict=True)]
            continue
        for case, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
            of_class, total, fold = loads[0]
            heapq.heapreplace(loads, (of_class + size, total + size, fold))
            fold_of_case[case] = fold
    return fold_of_case[case_of_row]


def held_out(labels: Codes, cases: Indexes, share: float, seed: int) -> Indexes:
    """The test rows of one stratified split: of each class, the cases that come nearest to the share."""
    _, case_of_row, sizes = np.unique(cases, return_inverse=True, return_counts=True)
    majority = _majorities(labels, case_of_row)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    taken: list[int] = []
    for label in np.unique(majority):
        members = shuffled[majority[shuffled] == label]
        totals = np.append(0, sizes[members].cumsum())
        taken += members[: abs(totals[:-1] - share * totals[-1]).argmin()].tolist()
    return np.flatnonzero(np.isin(case_of_row, taken or shuffled[:1]))


def _majorities(labels: Codes, case_of_row: Indexes) -> Indexes:
    """Each case's commonest class. Classes go as they first appear, so that their names change no fold."""
    labels = pd.factorize(labels)[0]
    n_classes = int(labels.max()) + 1
    pairs, counts = np.unique(case_of_row * n_classes + labels, return_counts=True)
    cases, classes = np.divmod(pairs[np.argsort(-counts, kind="stable")], n_classes)
    return classes[np.unique(cases, return_index=True)[1]]
