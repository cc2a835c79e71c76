"""Which attributes do better than noise."""

import numpy as np
from scipy.special import chdtrc, gammaincc, ndtr, xlogy

from rsbench.evaluation.features import Columns
from rsbench.kernels.compiling import Codes, Flags, Floats, Indexes
from rsbench.reducers.wrappers.appraisal import Appraisal, Appraiser
from rsbench.reducers.wrappers.offers import Panel

FALSE_DISCOVERY_RATE = 0.05
# Shuffling a column takes a pass through the forest, so a wide table has it done for its best columns only.
MOST_SHUFFLED = 64
_BINS, _MOST_CATEGORIES = 5, 32
_SHUFFLES = 40


def coarse_codes(columns: Columns, panel: Panel, rows: Indexes) -> Indexes:
    """`codes[test, row]`: a category, or which fifth of the rows a number is in. Rare categories merge."""
    codes = np.empty((len(panel), len(rows)), dtype=np.int64)
    for position, test in enumerate(panel):
        _, kinds, sizes = np.unique(columns.values[test][rows], return_inverse=True, return_counts=True)
        if test in columns.categories or len(sizes) <= _BINS:
            bins = np.argsort(np.argsort(-sizes, kind="stable")).clip(max=_MOST_CATEGORIES - 1)
        else:
            bins = (sizes.cumsum() - sizes / 2) * _BINS // len(rows)
        codes[position] = bins[kinds]
    return codes


def p_values(appraiser: Appraiser, everything: Appraisal, codes: Indexes) -> Floats:
    """For each test, how often noise would look as useful.

    It is the least of three tests' p-values, times three. Two look at the attribute alone. The third asks
    whether the forest needs it, and so finds attributes that count only together.
    """
    panel, labels = everything.panel, appraiser.labels
    # The rows of one case are no independent evidence.
    rows = np.unique(appraiser.cases * (int(labels.max()) + 1) + labels, return_index=True)[1]
    by_bins = _of_association(codes[:, rows], labels[rows], appraiser.seed)
    by_ranks, by_forest = np.ones((2, len(panel)))
    for position, test in enumerate(panel):
        if test not in appraiser.columns.categories:
            values = appraiser.columns.values[test][appraiser.training[rows]]
            by_ranks[position] = _of_ranks(values, labels[rows])
    best = np.argsort(-appraiser.impurity_shares(everything), kind="stable")[:MOST_SHUFFLED]
    rises, errors = appraiser.importances(everything, tuple(panel[position] for position in best))
    by_forest[best] = ndtr(-np.divide(rises, errors, out=np.zeros(len(best)), where=errors > 0))
    return 3 * np.min([by_bins, by_ranks, by_forest], axis=0)


def discoveries(p: Floats) -> Flags:
    """Those that pass the procedure of Benjamini and Hochberg (1995)."""
    ascending = np.sort(p)
    passing = ascending <= FALSE_DISCOVERY_RATE * np.arange(1, len(p) + 1) / len(p)
    return p <= ascending[passing].max(initial=-1)


def _of_association(codes: Indexes, labels: Codes, seed: int) -> Floats:
    """The G-test. Its χ² law fails for rare values, so a gamma law is fitted to shuffles of the classes."""
    sizes = np.bincount(labels)
    widths = codes.max(axis=1) + 1
    starts = widths.cumsum() - widths
    bins = codes + starts[:, None]
    bin_sizes, cells = np.bincount(bins.ravel()), bins * len(sizes)
    entropies = np.add.reduceat(xlogy(bin_sizes, bin_sizes / len(labels)), starts) + xlogy(sizes, sizes).sum()
    n_log_n = xlogy(np.arange(len(labels) + 1), np.arange(len(labels) + 1))

    def information(classes: Codes) -> Floats:
        counts = np.bincount((cells + classes).ravel(), minlength=widths.sum() * len(sizes))
        return np.maximum(np.add.reduceat(n_log_n[counts], starts * len(sizes)) - entropies, 0)

    random = np.random.default_rng(seed)
    by_chance = np.array([information(random.permutation(labels)) for _ in range(_SHUFFLES)])
    mean = np.maximum(by_chance.mean(axis=0), 1e-6)
    # The χ² law has a scale of 1 here. So few shuffles can underrate the spread, and that would pass noise.
    scale = np.maximum(by_chance.var(axis=0) / mean, 1)
    return gammaincc(np.maximum(mean / scale, 0.5), information(labels) / scale)


def _of_ranks(values: Floats, labels: Codes) -> float:
    """The test of Kruskal and Wallis (1952)."""
    _, kinds, ties = np.unique(values, return_inverse=True, return_counts=True)
    sizes = np.bincount(labels)
    present = sizes > 0
    # With few values, one row of a rare class can decide it.
    if len(ties) <= 2 or present.sum() < 2:
        return 1.0
    ranks = (ties.cumsum() - ties / 2)[kinds] - len(values) / 2
    between = (np.bincount(labels, ranks)[present] ** 2 / sizes[present]).sum()
    return float(chdtrc(present.sum() - 1, (len(values) - 1) * between / (ranks @ ranks)))
