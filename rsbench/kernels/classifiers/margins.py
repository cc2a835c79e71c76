"""The linear SVM between two classes, by sequential minimal optimisation (Fan, Chen and Lin, 2005).

It takes libsvm's steps, breaks ties as libsvm does, and adds in the same order. Where all dot products are
exact in float32, the solution is therefore libsvm's to the last bit.

A row's weight is its dual coefficient with the sign of its class. Its residual is that sign less the row's
height without the intercept. A step moves weight to a row of high residual from one of low residual.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import Floats, Indexes, compiled
from rsbench.kernels.threads import in_slices

Singles = NDArray[np.float32]

_TOLERANCE = 1e-3
_LEAST_CURVATURE = 1e-12
_STEPS_BETWEEN_SHRINKS = 1000
_CACHED_PRODUCTS = 2**22
# In products of two features: a fraction of a second, after which Python can answer Ctrl-C.
_WORK_PER_CALL = 10**9

# The lines of `_Solver.state`. `_CAPPED` is the part of the residual that is due to weights of full size.
_WEIGHT, _CEILING, _FLOOR, _RESIDUAL, _CAPPED, _SQUARE, _ROW = range(7)
# The entries of `_Solver.counts`.
_ACTIVE, _COUNTDOWN, _WOKEN, _CACHED = range(4)

# Nothing here allocates, and counting references to the arrays would take longer than a step on few rows.
_kernel = partial(compiled, _nrt=False, forceinline=True, no_cfunc_wrapper=True)
# What Python never calls compiles faster without a way in.
_inner = partial(_kernel, no_cpython_wrapper=True)


class _Solver(NamedTuple):
    """`table` and `state` have a column for each row. The active rows come first; the others are at rest."""

    table: Singles
    state: Floats
    counts: Indexes
    cache: Singles
    slots: Indexes
    keys: Indexes


def fit_plane(table: Singles, n_positive: int, penalty: float) -> tuple[Floats, float]:
    """The weights and the intercept. `table` has a column for each row, with the positive class first."""
    n_features, n = table.shape
    cache = np.empty(max(min(_CACHED_PRODUCTS, n * n), 4 * n), np.float32)
    slots, keys = np.empty((2, n), np.int64)
    solver = _Solver(table.copy(), np.zeros((7, n)), np.zeros(4, np.int64), cache, slots, keys)
    _start(solver, n_positive, penalty)
    while not _advance(solver, _WORK_PER_CALL // (n * (n_features + 10)) + 1):
        pass
    weights = np.empty(n)
    return weights, _finish(solver, weights)


def heights(table: Singles, weights: Floats, intercept: float, queries: Singles) -> Floats:
    """The height of each column of `queries` above the plane."""

    def work(start: int, stop: int) -> Floats:
        sums, products = np.zeros(stop - start), np.empty(stop - start, np.float32)
        _add_support(table, weights, np.ascontiguousarray(queries[:, start:stop]), products, sums)
        return sums

    return np.concatenate(in_slices(work, queries.shape[1], len(weights) * queries.size / 16)) + intercept


@_kernel
def _add_support(table: Singles, weights: Floats, queries: Singles, products: Singles, sums: Floats) -> None:
    for row in range(len(weights)):
        if weights[row]:
            _multiply(table, row, queries, np.int64(0), products)
            _add(sums, weights[row], products)


@_inner
def _multiply(table: Singles, row: int, others: Singles, start: int, products: Singles) -> None:
    """The dot products of one row with the others from `start` on."""
    for k in range(len(products)):
        products[k] = 0
    for feature in range(len(table)):
        value, line = table[feature, row], others[feature][start:]
        if value:
            for k in range(len(products)):
                products[k] += value * line[k]


@_inner
def _add(sums: Floats, factor: float, products: Singles) -> None:
    for k in range(len(sums)):
        sums[k] += factor * products[k]


@_kernel
def _start(solver: _Solver, n_positive: int, penalty: float) -> None:
    table, state, counts, _, slots, _ = solver
    for k in range(len(slots)):
        sign = 1 if k < n_positive else -1
        state[_CEILING if sign > 0 else _FLOOR, k] = sign * penalty
        state[_RESIDUAL, k], state[_ROW, k], slots[k] = sign, k, -1
        for feature in range(len(table)):
            state[_SQUARE, k] += table[feature, k] * table[feature, k]
    counts[_ACTIVE], counts[_COUNTDOWN] = len(slots), min(len(slots), _STEPS_BETWEEN_SHRINKS) + 1


@_kernel
def _advance(solver: _Solver, steps: int) -> bool:
    """Take some steps, and say whether the solution is reached."""
    counts, n = solver.counts, len(solver.slots)
    for _ in range(steps):
        counts[_COUNTDOWN] -= 1
        if counts[_COUNTDOWN] == 0:
            counts[_COUNTDOWN] = min(n, _STEPS_BETWEEN_SHRINKS)
            _shrink(solver)
        if not _step(solver):
            _wake(solver)
            if not _step(solver):
                return True
            counts[_COUNTDOWN] = 1
    return False


@_inner
def _step(solver: _Solver) -> bool:
    """Improve the most promising pair of active rows, if any is worth it."""
    state, keys, active = solver.state, solver.keys, solver.counts[_ACTIVE]
    weights, residuals, squares = state[_WEIGHT], state[_RESIDUAL], state[_SQUARE]
    ceilings, floors = state[_CEILING], state[_FLOOR]
    if solver.counts[_CACHED] + 2 * active > len(solver.cache) - len(keys):
        _forget(solver)

    best = _key(-np.inf)
    for k in range(active):
        residual = residuals[k]
        keys[k] = key = _key(residual if weights[k] < ceilings[k] else -np.inf)
        best = max(best, key)
    i = _last(keys, active, best)
    top = residuals[i] if weights[i] < ceilings[i] else -np.inf
    with_i, square = solver.cache[_cached(solver, i) :], squares[i]

    best = violations = 0
    for k in range(active):
        gap = top - residuals[k]
        gap = gap if (weights[k] > floors[k]) & (gap > 0) else 0.0
        keys[k] = key = _key(gap * gap / _curvature(square, squares[k], with_i[k]))
        best = max(best, key)
        violations += gap >= _TOLERANCE
    if not violations:
        return False
    j = _last(keys, active, best)
    with_j = solver.cache[_cached(solver, j) :]

    old_i, old_j = weights[i], weights[j]
    _move(state, i, j, (top - residuals[j]) / _curvature(square, squares[j], with_i[j]))
    change_i, change_j = weights[i] - old_i, weights[j] - old_j
    for k in range(active):
        residuals[k] -= with_i[k] * change_i + with_j[k] * change_j
    for row, old, products in (i, old_i, with_i), (j, old_j, with_j):
        full = ceilings[row] + floors[row]
        if (old == full) != (weights[row] == full):
            change = full if old == full else -full
            _add(state[_CAPPED][:active], change, products)
            _add_to_resting(solver, state[_CAPPED], change, row)
    return True


@_inner
def _curvature(square: float, other_square: float, product: float) -> float:
    distance = square + other_square - 2.0 * product
    return distance if distance > 0 else _LEAST_CURVATURE


@_inner
def _key(value: float) -> int:
    """An integer in the same order as the floats. Only a search for the largest integer gets SIMD."""
    size = int(np.float64(abs(value)).view(np.int64))
    return -size if value < 0 else size


@_inner
def _last(keys: Indexes, count: int, key: int) -> int:
    last = 0
    for k in range(count):
        last = max(last, k * (keys[k] == key))
    return last


@_inner
def _move(state: Floats, i: int, j: int, amount: float) -> None:
    """Move weight from row `j` to row `i`, as far as the nearer of their bounds allows."""
    weights, ceiling, floor = state[_WEIGHT], state[_CEILING, i], state[_FLOOR, j]
    total = weights[i] + weights[j]
    weights[i] += amount
    weights[j] -= amount
    if total > ceiling + floor or (total == ceiling + floor and ceiling == 0):
        if weights[i] > ceiling:
            weights[i], weights[j] = ceiling, total - ceiling
    elif weights[j] < floor:
        weights[i], weights[j] = total - floor, floor


@_inner
def _cached(solver: _Solver, row: int) -> int:
    """Where the dot products of one row with the active rows begin in the cache, which must have room."""
    table, _, counts, cache, slots, _ = solver
    if slots[row] < 0:
        slots[row] = counts[_CACHED]
        counts[_CACHED] += counts[_ACTIVE]
        _multiply(table, row, table, np.int64(0), cache[slots[row] : counts[_CACHED]])
    return int(slots[row])


@_inner
def _add_to_resting(solver: _Solver, sums: Floats, factor: float, row: int) -> None:
    """The products pass through the end of the cache, which is kept free for them."""
    active = solver.counts[_ACTIVE]
    products = solver.cache[len(solver.cache) - len(sums) + active :]
    _multiply(solver.table, row, solver.table, active, products)
    _add(sums[active:], factor, products)


@_inner
def _forget(solver: _Solver) -> None:
    solver.counts[_CACHED] = 0
    for k in range(len(solver.slots)):
        solver.slots[k] = -1


@_inner
def _shrink(solver: _Solver) -> None:
    """Put to rest the rows that are pressed against a bound. Near the end, all get one more chance."""
    table, state, counts = solver.table, solver.state, solver.counts
    top, bottom = _extremes(state, counts[_ACTIVE])
    if not counts[_WOKEN] and top - bottom <= 10 * _TOLERANCE:
        counts[_WOKEN] = 1
        _wake(solver)
    k, active = np.int64(0), counts[_ACTIVE]
    while k < active:
        if not _is_pressed(state, k, top, bottom):
            k += 1
            continue
        active -= 1
        if not _is_pressed(state, active, top, bottom):
            for line in range(len(state)):
                state[line, k], state[line, active] = state[line, active], state[line, k]
            for line in range(len(table)):
                table[line, k], table[line, active] = table[line, active], table[line, k]
    if active < counts[_ACTIVE]:
        counts[_ACTIVE] = active
        _forget(solver)


@_inner
def _is_pressed(state: Floats, k: int, top: float, bottom: float) -> bool:
    if state[_WEIGHT, k] >= state[_CEILING, k]:
        return state[_RESIDUAL, k] > top
    return state[_WEIGHT, k] <= state[_FLOOR, k] and state[_RESIDUAL, k] < bottom


@_inner
def _extremes(state: Floats, count: int) -> tuple[float, float]:
    """The highest residual of a row whose weight can rise, and the lowest of one whose weight can fall."""
    top, bottom = -np.inf, np.inf
    for k in range(count):
        if state[_WEIGHT, k] < state[_CEILING, k]:
            top = max(top, state[_RESIDUAL, k])
        if state[_WEIGHT, k] > state[_FLOOR, k]:
            bottom = min(bottom, state[_RESIDUAL, k])
    return top, bottom


@_inner
def _wake(solver: _Solver) -> None:
    """Make all rows active, and bring the residuals of those that rested up to date."""
    state, active, n = solver.state, solver.counts[_ACTIVE], len(solver.slots)
    if active == n:
        return
    for k in range(active, n):
        state[_RESIDUAL, k] = state[_CAPPED, k] + (1 if state[_CEILING, k] else -1)
    for k in range(active):
        if state[_FLOOR, k] < state[_WEIGHT, k] < state[_CEILING, k]:
            _add_to_resting(solver, state[_RESIDUAL], -state[_WEIGHT, k], k)
    solver.counts[_ACTIVE] = n
    _forget(solver)


@_kernel
def _finish(solver: _Solver, weights: Floats) -> float:
    """Put the weights in their first order, and give the intercept."""
    state, total, n_free = solver.state, 0.0, 0
    for k in range(len(weights)):
        weights[int(state[_ROW, k])] = state[_WEIGHT, k]
        if state[_FLOOR, k] < state[_WEIGHT, k] < state[_CEILING, k]:
            total += state[_RESIDUAL, k]
            n_free += 1
    top, bottom = _extremes(state, len(weights))
    return total / n_free if n_free else (top + bottom) / 2
