"""Partition refinement in NumPy: a block number for each row, and a few array passes for each candidate."""

import numpy as np
import pandas as pd

SLACK = 1e-9


def binned(X, bins=4, count=3):
    """`codes[attribute, scale − 1, row]` under nested equal-width bins."""
    X = np.asarray(X, dtype=float)
    span = np.ptp(X, axis=0)
    scaled = np.ascontiguousarray(((X - X.min(axis=0)) / np.where(span > 0, span, 1)).T)
    cuts, scales = np.empty(0), []
    for parts in range(bins, bins + 2 * count, 2):
        cuts = np.union1d(cuts, np.arange(1, parts) / parts)
        scales.append(np.searchsorted(cuts + SLACK, scaled).astype(np.uint8))
    return np.stack(scales[::-1], axis=1)


def refined(blocks, values):
    return pd.factorize(blocks * 256 + values)[0]


def mixed_blocks(blocks, kinds):
    """For each row, whether its block holds more than one kind."""
    some_kind = np.empty(blocks.max() + 1, dtype=kinds.dtype)
    some_kind[blocks] = kinds
    mixed = np.zeros(len(some_kind), dtype=bool)
    mixed[blocks[some_kind[blocks] != kinds]] = True
    return mixed[blocks]


def conflicting_pairs(blocks, kinds):
    sizes, counts = np.bincount(blocks), np.bincount(blocks * (kinds.max() + 1) + kinds)
    return (sizes @ sizes - counts @ counts) // 2


def first_best(worth):
    return np.unravel_index((worth >= worth.max() * (1 - SLACK)).argmax(), worth.shape)


def generalised_decisions(blocks, classes):
    """For each row, the union over its block of `classes`, which holds a bit for each class."""
    unions = np.zeros(blocks.max() + 1, dtype=np.int64)
    np.bitwise_or.at(unions, blocks, classes)
    return unions[blocks]


def msds(X, y, delta=-1.0, costs=None):
    """The selected indexes of `msds`, with completion, on numbers without gaps and up to 63 classes."""
    return list(msds_with_scales(X, y, delta, costs))


def msds_with_scales(X, y, delta, costs, bins=4):
    return msds_grid(X, y, [{"delta": delta, "costs": costs}], bins)[0]


def msds_grid(X, y, grid, bins=4):
    """{attribute: scale} at each grid point. The table is binned once."""
    codes, blocks = binned(X, bins), np.zeros(len(y), dtype=np.int64)
    for values in codes[:, 0]:
        blocks = refined(blocks, values)
    decisions = generalised_decisions(blocks, 1 << pd.factorize(np.asarray(y))[0])
    # A two-valued attribute has one scale.
    ends = np.min(X, axis=0), np.max(X, axis=0)
    codes[np.equal(X, np.reshape(ends, (2, 1, -1))).any(axis=0).all(axis=0), 1:] = 0
    return [_msds(codes, decisions, **point) for point in grid]


def _msds(codes, decisions, delta, costs):
    prices = np.outer(np.ones(len(codes)) if costs is None else costs, [1, 1.5 / 2, 1.5 / 3])
    kinds, consistent = pd.factorize(decisions)[0], np.bitwise_count(decisions).max() == 1

    def outside(blocks):
        """The rows outside the positive region. The test for a consistent table is the quicker."""
        if consistent:
            return np.count_nonzero(mixed_blocks(blocks, kinds))
        return np.count_nonzero(generalised_decisions(blocks, decisions) != decisions)

    chosen, blocks, width = {}, np.zeros(len(kinds), dtype=np.int64), int(codes.max()) + 1
    while len(kinds):
        gains, extra, spread = np.zeros(prices.shape), prices.copy(), blocks * width
        before = outside(blocks) if chosen else len(kinds)
        for attribute in set(range(len(codes))) - set(chosen):
            for scale, values in enumerate(codes[attribute]):
                if values.any():  # a two-valued attribute has no coarser scale
                    gains[attribute, scale] = before - outside(spread + values)
                if not gains[attribute, scale]:  # nor will a coarser scale gain
                    break
        if not gains.any():
            before = conflicting_pairs(blocks, kinds)
            for attribute, scale in np.ndindex(prices.shape):
                gains[attribute, scale] = before - conflicting_pairs(spread + codes[attribute, scale], kinds)
            for attribute, scale in chosen.items():
                extra[attribute, :scale] -= prices[attribute, scale]
            if not gains.any():
                break
        attribute, scale = first_best(gains * extra**delta)
        chosen[int(attribute)] = int(scale)
        blocks = refined(blocks, codes[attribute, scale])
        mixed = mixed_blocks(blocks, kinds)
        codes, blocks = codes.compress(mixed, axis=2), pd.factorize(blocks[mixed])[0]
        kinds, decisions = kinds[mixed], decisions[mixed]
    return {attribute: scale + 1 for attribute, scale in chosen.items()}
