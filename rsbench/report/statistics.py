"""Tests that compare algorithms over data sets, after Demšar (2006).

`scores` has a row for each data set and a column for each algorithm; higher is better.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import factorial, inf, pi, prod, sqrt

import numpy as np

ALPHA = 0.05
# Means that differ only by the order in which they were summed are ties.
DECIMALS = 10


@dataclass(frozen=True)
class Friedman:
    """Friedman's χ², corrected for ties, and Iman and Davenport's less conservative F, each with its p."""

    chi_square: float
    chi_square_p: float
    f: float
    f_p: float


def p_text(p: float, alpha: float = ALPHA) -> str:
    """A p as in "p = 0.21" or "p < 0.001", with enough digits to show on which side of the level it lies."""
    if p < 0.001 <= alpha:
        return "p < 0.001"
    digits = 2
    while p != alpha and float(f"{p:.{digits}g}") == alpha:
        digits += 1
    return f"p = {p:.{digits}g}"


def ranks(scores: np.ndarray) -> np.ndarray:
    """Ranks along the last axis. The highest has rank 1, and ties share their mean rank."""
    rounded = scores.round(DECIMALS)
    own, other = rounded[..., :, None], rounded[..., None, :]
    return (other > own).sum(axis=-1) + ((other == own).sum(axis=-1) + 1) / 2


def win_tie_loss(control: np.ndarray, rival: np.ndarray) -> tuple[int, int, int]:
    lead = (control - rival).round(DECIMALS)
    return int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum())


def friedman(scores: np.ndarray) -> Friedman:
    from scipy.special import chdtrc, fdtrc

    sets, algorithms = scores.shape
    centred = ranks(scores) - (algorithms + 1) / 2
    if not centred.any():
        return Friedman(0, 1, 0, 1)
    freedom = algorithms - 1
    chi_square = float(freedom * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    if (centred == centred[0]).all():
        # F is infinite, and its p of 0 untrue. The exact p is the chance that all rankings are the same.
        ties = np.unique(centred[0], return_counts=True)[1]
        f, f_p = inf, (prod(map(factorial, ties)) / factorial(algorithms)) ** (sets - 1)
    else:
        f = (sets - 1) * chi_square / (sets * freedom - chi_square)
        f_p = float(fdtrc(freedom, freedom * (sets - 1), f))
    return Friedman(chi_square, float(chdtrc(freedom, chi_square)), f, f_p)


def nemenyi(scores: np.ndarray) -> np.ndarray:
    """The p of each pair of algorithms."""
    sets, algorithms = scores.shape
    means = ranks(scores).mean(axis=0)
    return _range_tail(np.abs(means[:, None] - means) / _rank_error(algorithms, sets), algorithms)


def critical_f(algorithms: int, sets: int, alpha: float = ALPHA) -> float:
    """The least F of Iman and Davenport that is significant."""
    from scipy.special import fdtri

    return float(fdtri(algorithms - 1, (algorithms - 1) * (sets - 1), 1 - alpha))


@cache
def critical_difference(algorithms: int, sets: int, alpha: float = ALPHA) -> float:
    """The least difference in mean rank that Nemenyi's test finds significant."""
    low, high = 0.0, 20.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if _range_tail(np.array(middle), algorithms) > alpha else (low, middle)
    return high * _rank_error(algorithms, sets)


def bonferroni_dunn(scores: np.ndarray, control: int) -> np.ndarray:
    """Each algorithm's p against the one in the column `control`."""
    from scipy.special import ndtr

    sets, algorithms = scores.shape
    means = ranks(scores).mean(axis=0)
    z = np.abs(means - means[control]) / (sqrt(2) * _rank_error(algorithms, sets))
    return np.minimum(1, 2 * (algorithms - 1) * ndtr(-z))


def dunn_difference(algorithms: int, sets: int, alpha: float = ALPHA) -> float:
    """The least difference from the control's mean rank that the Bonferroni-Dunn test finds significant."""
    from scipy.special import ndtri

    return float(-ndtri(alpha / (2 * (algorithms - 1)))) * sqrt(2) * _rank_error(algorithms, sets)


def corrected_t_test(leads: np.ndarray, test_share: float) -> float:
    """The two-sided p that one algorithm's `leads` over another, split by split, have a mean of 0.

    The splits share training rows, so the variance is widened as by Nadeau and Bengio (2003).
    """
    from scipy.special import stdtr

    count, leads = len(leads), leads.round(DECIMALS)
    if count < 2 or not leads.any():
        return 1.0
    if (leads == leads[0]).all():  # t is infinite, and its p of 0 untrue: this is the sign test's
        return 2 / 2**count
    error = sqrt((1 / count + test_share / (1 - test_share)) * leads.var(ddof=1))
    return 2 * float(stdtr(count - 1, -abs(leads.mean()) / error))


def cliques(ascending_ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last place of each largest group whose ranks lie within the critical difference."""
    first_by_last: dict[int, int] = {}
    for first, rank in enumerate(ascending_ranks):
        first_by_last.setdefault(sum(other - rank < difference for other in ascending_ranks) - 1, first)
    return [(first, last) for last, first in first_by_last.items() if last > first]


def wilcoxon(control: np.ndarray, rival: np.ndarray) -> float:
    """The two-sided p of the signed-rank test. Zero differences are dropped; it is exact also with ties."""
    signed = (2 * _signed_ranks(control, rival)).astype(int)
    chances = np.ones(1)  # of each sum of doubled ranks, when every sign is a coin's toss
    for rank in np.abs(signed):
        gap = np.zeros(rank)
        chances = (np.concatenate([chances, gap]) + np.concatenate([gap, chances])) / 2
    smaller = min(signed[signed > 0].sum(), -signed[signed < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def leads(control: np.ndarray, rival: np.ndarray) -> bool:
    """Whether the signed ranks favour the control."""
    return bool(_signed_ranks(control, rival).sum() > 0)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(1, adjusted)[np.argsort(order)].tolist()


def _signed_ranks(control: np.ndarray, rival: np.ndarray) -> np.ndarray:
    lead = (control - rival).round(DECIMALS)
    lead = lead[lead != 0]
    return np.sign(lead) * ranks(-np.abs(lead))


def _rank_error(algorithms: int, sets: int) -> float:
    return sqrt(algorithms * (algorithms + 1) / (12 * sets))


def _range_tail(q: np.ndarray, count: int) -> np.ndarray:
    """The chance that `count` standard normal values span more than q, integrated over the largest.

    scipy's studentized_range takes seconds for the pairs of thirty algorithms, and most of one to import.
    """
    from scipy.special import ndtr

    largest, step = np.linspace(-9, 15, 481, retstep=True)
    density, below = np.exp(-(largest**2) / 2) / sqrt(2 * pi), ndtr(largest)
    within = below - ndtr(largest - q[..., None])
    return np.minimum(1, count * step * (density * (below ** (count - 1) - within ** (count - 1))).sum(-1))
