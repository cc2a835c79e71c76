"""Fuzzy self-information of optimistic families of granulations.

`lower[set, offsets[g] + codes[g, row]]` is a lower approximation under granulation g. The first `classes`
sets are the classes and the last `classes` their complements, whose lower approximation is one minus the
class's upper one. So a family's value in every cell is a maximum. Of two classes, each is the other's
complement, and there are only two sets.
"""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled, vectorised


@compiled
def self_information(totals: Floats, changes: Floats, classes: int, rows: int) -> float:
    """FSI, from each set's sum over the rows and a change to that sum."""
    lower, upper = 0.0, float(classes * rows)
    for j in range(classes):
        lower += totals[j] + changes[j]
        upper -= totals[-1 - j] + changes[-1 - j]
    if lower >= upper:
        return 0.0
    return (lower / upper - 1) * np.log(lower / upper) if lower > 0 else np.inf


@compiled
def score_changes(totals: Floats, changes: Floats, classes: int, rows: int) -> Floats:
    """FSI after each of the `changes[i]`."""
    scores = np.empty(len(changes))
    for i in range(len(changes)):
        scores[i] = self_information(totals, changes[i], classes, rows)
    return scores


@vectorised
def _gain(lower: Floats, codes: Codes, held: Floats) -> float:
    total = 0.0
    for row in range(len(codes)):
        total += max(lower[np.uint32(codes[row])] - held[row], 0.0)
    return total


@compiled
def gains_in_set(lower: Floats, offsets: Indexes, codes: Codes, held: Floats, candidates: Indexes) -> Floats:
    """By how much each candidate would raise the sum of `held`. It and `lower` are of one set."""
    gains = np.empty(len(candidates))
    for i, g in enumerate(candidates):
        gains[i] = _gain(lower[offsets[g] :], codes[g], held)
    return gains


@compiled
def score_candidates(
    lower: Floats,
    offsets: Indexes,
    codes: Codes,
    classes: int,
    held: Floats,
    totals: Floats,
    gains: Floats,
    candidates: Indexes,
) -> Floats:
    """FSI with each candidate added to the family that has the cells `held`, whose sums are `totals`.

    Gains only shrink as the family grows, so the last known `gains[g, set]` bound the score. A candidate
    that loses even so keeps its bound; the others' gains are brought up to date.
    """
    scores, favourite = np.empty(len(candidates)), 0
    for i in range(len(candidates)):
        scores[i] = self_information(totals, gains[candidates[i]], classes, codes.shape[1])
        if scores[i] < scores[favourite]:
            favourite = i
    best = np.inf
    for turn in range(len(candidates)):
        i = (favourite + turn) % len(candidates)
        if scores[i] <= best + 2 * SLACK:
            g = candidates[i]
            for s in range(len(lower)):
                gains[g, s] = _gain(lower[s, offsets[g] :], codes[g], held[s])
            scores[i] = self_information(totals, gains[g], classes, codes.shape[1])
            best = min(best, scores[i])
    return scores


@compiled
def hold(lower: Floats, offset: int, codes: Codes, held: Floats) -> None:
    """Add one granulation to a family."""
    for s in range(len(lower)):
        cells, own = lower[s, offset:], held[s]
        for row in range(len(codes)):
            own[row] = max(own[row], cells[np.uint32(codes[row])])


@compiled
def sum_losses(lower: Floats, offsets: Indexes, codes: Codes) -> tuple[Floats, Floats]:
    """Each set's sum under the whole family, and its change `[g, set]` if granulation g is removed.

    A cell loses only when its best granulation goes, and then falls to the second best.
    """
    count, rows = codes.shape
    totals, losses = np.zeros(len(lower)), np.zeros((count, len(lower)))
    for s in range(len(lower)):
        best, second, owner = np.zeros(rows), np.zeros(rows), np.zeros(rows, np.int64)
        by_row = np.empty(rows)
        for g in range(count):
            cells, code = lower[s, offsets[g] : offsets[g + 1]], codes[g]
            if not cells.any():
                continue
            for row in range(rows):
                by_row[row] = cells[np.uint32(code[row])]
            for row in range(rows):  # apart from the lookups, so that it runs as SIMD
                cell = by_row[row]
                owner[row] = g if cell > best[row] else owner[row]
                second[row] = max(second[row], min(cell, best[row]))
                best[row] = max(best[row], cell)
        for row in range(rows):
            totals[s] += best[row]
            losses[owner[row], s] += second[row] - best[row]
    return totals, losses
