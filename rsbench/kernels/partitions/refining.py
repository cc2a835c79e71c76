"""Refines a partition of the rows, and scores every candidate refinement in one pass.

A partition is `rows`, sorted by block and within a block by kind, and `starts`, where block b is
`rows[starts[b]:starts[b + 1]]`. Unlike in other kernels, `codes[row, test]` keeps a row together: the
innermost loops run over the tests, so they are long and regular however small the blocks become.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rsbench.kernels.compiling import Codes, Flags, Floats, Indexes, compiled
from rsbench.kernels.partitions.binning import Bins

# `count_outside` keeps a set of values in one machine word.
WORD = 64
# Rows are read in no order, so on a table larger than the cache each is asked for this many rows early.
_AHEAD = 12
_CACHE_LINE = 64


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    """Hint that the memory at `address` will be read soon. It has no other effect, and cannot fail."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, integer = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        read, keep_close, data = integer(0), integer(3), integer(1)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), read, keep_close, data])

    return types.void(types.intp), generate


@compiled
def _look_ahead(array: np.ndarray, rows: Codes, position: int) -> None:
    """Prefetch the start of the row of `array` that comes `_AHEAD` after `rows[position]`."""
    size = array.strides[0]
    address = np.intp(array.ctypes.data) + rows[min(position + _AHEAD, len(rows) - 1)] * size
    for offset in range(0, min(size, 4 * _CACHE_LINE), _CACHE_LINE):
        _prefetch(address + offset)  # type: ignore[call-arg]
    _prefetch(address + size - 1)  # type: ignore[call-arg]


@compiled
def refine(
    codes: Bins, widths: Indexes, kinds: Codes, rows: Codes, starts: Codes, tests: Indexes
) -> tuple[Codes, Codes]:
    """Split the blocks by each of `tests`, and drop those that are left with one kind."""
    widest = 1
    for test in tests:
        widest = max(widest, widths[test])
    sizes, met = np.zeros(widest, np.int32), np.empty(widest, np.int32)
    first_kind, last_kind = np.empty(widest, np.int32), np.empty(widest, np.int32)
    for test in tests:
        if not len(rows):
            break
        values = np.empty(len(rows), np.uint32)
        for position in range(len(rows)):
            values[position] = codes[rows[position], test]
        # Dropped rows are written to a spare place at the end, which saves a branch.
        new_rows, new_starts = np.empty(len(rows) + 1, np.int32), np.empty(len(rows) // 2 + 1, np.int32)
        kept = blocks = 0
        for block in range(len(starts) - 1):
            start, stop, distinct = starts[block], starts[block + 1], 0
            for position in range(start, stop):
                value, kind = values[position], kinds[rows[position]]
                if not sizes[value]:
                    met[distinct], first_kind[value] = value, kind
                    distinct += 1
                sizes[value] += 1
                last_kind[value] = kind
            for value in met[:distinct]:
                size, mixed = sizes[value], first_kind[value] != last_kind[value]
                new_starts[blocks] = kept
                sizes[value] = kept if mixed else len(rows)
                kept += size * mixed
                blocks += mixed
            for position in range(start, stop):
                place = sizes[values[position]]
                new_rows[place] = rows[position]
                sizes[values[position]] = min(place + 1, len(rows))
            for value in met[:distinct]:
                sizes[value] = 0
        new_starts[blocks] = kept
        rows, starts = new_rows[:kept], new_starts[: blocks + 1]
    return rows, starts


@compiled
def impurities(
    codes: Bins, widths: Indexes, kinds: Codes, rows: Codes, starts: Codes, growth: Floats
) -> Floats:
    """Σ f(size of a block) − Σ f(size of a kind in a block) after each test; `growth[k]` is f(k + 1) − f(k).

    A counter starts from the position where its block or kind starts, so none is ever cleared.
    """
    tests = len(widths)
    offsets, cells = np.empty(tests, np.uint64), 0
    for test in range(tests):
        offsets[test] = cells
        cells += widths[test]
    in_block, in_kind, totals = np.zeros(cells, np.uint32), np.zeros(cells, np.uint32), np.zeros(tests)
    for block in range(len(starts) - 1):
        block_start = kind_start = np.uint32(starts[block])
        for position in range(starts[block], starts[block + 1]):
            _look_ahead(codes, rows, position)
            _look_ahead(kinds, rows, position)
            if kinds[rows[position]] != kinds[rows[kind_start]]:
                kind_start = np.uint32(position)
            values = codes[rows[position]]
            if kind_start == block_start:  # both counts are still equal, and cancel
                for test in range(tests):
                    cell = offsets[test] + np.uint64(values[test])
                    in_block[cell] = max(in_block[cell], block_start) + 1
            else:
                for test in range(tests):
                    cell = offsets[test] + np.uint64(values[test])
                    mates, alike = max(in_block[cell], block_start), max(in_kind[cell], kind_start)
                    in_block[cell], in_kind[cell] = mates + 1, alike + 1
                    totals[test] += growth[mates - block_start] - growth[alike - kind_start]
    return totals


@compiled
def count_outside(
    codes: Bins, labels: Codes, kinds: Codes, allowed: Flags, rows: Codes, starts: Codes
) -> Indexes:
    """For each test, the rows that would share a block with a class that is not `allowed[kind]`.

    The count is right for tests of at most `WORD` values.
    """
    tests, classes = codes.shape[1], allowed.shape[1]
    one, low_bits = np.uint64(1), np.uint64(WORD - 1)
    taken, foreign = np.empty((classes, tests), np.uint64), np.empty(tests, np.uint64)
    met, last_block = np.empty(classes, np.int32), np.zeros(classes, np.int32)
    outside = np.zeros(tests, np.int64)
    for block in range(1, len(starts)):
        distinct, kind = 0, -1
        for position in range(starts[block - 1], starts[block]):
            row = rows[position]
            label = labels[row]
            _look_ahead(codes, rows, position)
            _look_ahead(labels, rows, position)
            if last_block[label] != block:
                last_block[label], met[distinct] = block, label
                distinct += 1
                for test in range(tests):
                    taken[label, test] = 0
            for test in range(tests):
                taken[label, test] |= one << (np.uint64(codes[row, test]) & low_bits)
        for position in range(starts[block - 1], starts[block]):
            row = rows[position]
            if kinds[row] != kind:
                kind = kinds[row]
                for test in range(tests):
                    foreign[test] = 0
                for index in range(distinct):
                    label = met[index]
                    if not allowed[kind, label]:
                        for test in range(tests):
                            foreign[test] |= taken[label, test]
            for test in range(tests):
                outside[test] += np.int64(foreign[test] >> (np.uint64(codes[row, test]) & low_bits) & one)
    return outside
