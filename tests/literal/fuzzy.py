"""The fuzzy reducers as their definitions read, on n × n matrices. `nominal` lists column indexes."""

import numpy as np

from tests.literal.scales import filled_and_clipped

SLACK = 1e-9


def distances(X, nominal=()):
    """`d[a, x, y]` on the imputed and scaled table, and each attribute's scaled values."""
    columns = []
    for a, column in enumerate(np.array(X, dtype=float).T):
        present = column[~np.isnan(column)]
        if not len(present):
            column[:] = 0
        elif a in nominal:
            values, counts = np.unique(present, return_counts=True)
            column[np.isnan(column)] = values[counts.argmax()]
        else:
            column = np.array(filled_and_clipped(column.tolist()))
            column = (column - column.min()) / (np.ptp(column) or 1)
        columns.append(column)
    d = [c[:, None] != c if a in nominal else abs(c[:, None] - c) for a, c in enumerate(columns)]
    return np.array(d, dtype=float), np.array(columns)


def best_addition(score, chosen, constant):
    """The candidate of highest score. Ties go to one that is not constant, then to the first."""
    scores = {a: score([*chosen, a]) for a in range(len(constant)) if a not in chosen}
    tied = [a for a in scores if scores[a] >= max(scores.values()) - SLACK]
    return min(tied, key=lambda a: (constant[a], a))


def threshold(d, k, m):
    ordered = np.sort(d[np.triu_indices(len(d), 1)])
    p = min(max(len(ordered) * k + m, 1), len(ordered))
    low, high = ordered[int(p) - 1], ordered[min(int(p), len(ordered) - 1)]
    return low + (p - int(p)) * (high - low)


def approximations(d, y, deltas, sigma, family, nominal):
    """Lower and upper approximations, each as `[granulation, class, row]`."""
    R = np.array(
        [
            d[a] == 0 if a in nominal else np.exp(-(d[a] ** 2) / (2 * sigma**2)) * (d[a] <= delta + SLACK)
            for a, delta in enumerate(deltas)
        ],
        dtype=float,
    )
    on_all, y = R.min(axis=0), np.asarray(y)
    masses = np.array([on_all[:, y == label].sum(axis=1) for label in np.unique(y)])
    decision = masses / masses.sum(axis=0)
    relations = [R[list(granulation)].min(axis=0) for granulation in family]
    lower = [[np.maximum(1 - relation, D).min(axis=1) for D in decision] for relation in relations]
    upper = [[np.minimum(relation, D).max(axis=1) for D in decision] for relation in relations]
    return np.array(lower), np.array(upper)


def fsiar_with_values(X, y, k=0.1, m=0.5, sigma=1.0, epsilon=0.01, groups=(), nominal=()):
    """The selection, FSI of all attributes and FSI of the selection."""
    d, _ = distances(X, nominal)
    grouped = {a for group in groups for a in group}
    family = sorted({tuple(sorted(g)) for g in groups} | {(a,) for a in range(len(d)) if a not in grouped})
    lower, upper = approximations(d, y, [threshold(pairs, k, m) for pairs in d], sigma, family, nominal)

    def fsi(B):
        alpha = lower[B].max(axis=0).sum() / upper[B].min(axis=0).sum() if B else 0
        return -(1 - alpha) * np.log(alpha) if alpha else np.inf

    chosen = everything = list(range(len(family)))
    of_all = fsi(everything)
    if of_all < np.inf:
        constant = [not d[list(granulation)].any() for granulation in family]
        chosen = [g for g in everything if fsi([h for h in everything if h != g]) - of_all > epsilon + SLACK]
        while fsi(chosen) - of_all > epsilon + SLACK:
            chosen.append(best_addition(lambda B: -fsi(B), chosen, constant))
    return list(dict.fromkeys(a for g in chosen for a in family[g])), of_all, fsi(chosen)


def fsiar(X, y, **parameters):
    return fsiar_with_values(X, y, **parameters)[0]


def fixed_threshold_mg(X, y, delta=0.1, epsilon=0.001, nominal=()):
    d, _ = distances(X, nominal)
    lower, _ = approximations(d, y, [delta] * len(d), 1.0, [[a] for a in range(len(d))], nominal)

    def dependency(B):
        return lower[B].max(axis=(0, 1)).mean()

    chosen = []
    while not chosen or dependency(list(range(len(d)))) - dependency(chosen) > epsilon + SLACK:
        chosen.append(best_addition(dependency, chosen, ~d.any(axis=(1, 2))))
    return chosen


def climb(measure, constant, tol):
    """Forward search while the gain exceeds `tol`: the selection, and the measure after each step."""
    chosen, values = [], []
    while len(chosen) < len(constant):
        best = best_addition(measure, chosen, constant)
        value = measure([*chosen, best])
        if chosen and value - values[-1] <= tol + SLACK:
            break
        chosen.append(best)
        values.append(value)
    return chosen, values


def within_radius(X, lambda_, nominal):
    """`R[a, x, y]` with a radius of the standard deviation over λ, and which attributes are constant."""
    d, columns = distances(X, nominal)
    radii = [0 if a in nominal else column.std() / lambda_ for a, column in enumerate(columns)]
    R = np.array([(1 - pairs) * (pairs <= radius + SLACK) for pairs, radius in zip(d, radii, strict=True)])
    return R, ~d.any(axis=(1, 2))


def short_of_all(chosen, values, count):
    return (chosen[:-1], values[:-1]) if 1 < len(chosen) == count else (chosen, values)


def fruar_with_values(X, y, lambda_=1.0, tol=None, nominal=()):
    R, constant = within_radius(X, lambda_, nominal)
    if tol is None:
        tol = 0 if len(nominal) == len(R) else 0.001

    def relevance(B):
        unlike = 1 - R[B].min(axis=0)
        return np.mean([[np.maximum(row, target).min(axis=1).max() for row in unlike] for target in R])

    return short_of_all(*climb(relevance, constant, tol), len(R))


def fruar(X, y, **parameters):
    return fruar_with_values(X, y, **parameters)[0]


def fuzzy_quickreduct_with_values(X, y, tnorm="lukasiewicz", sd="sample", nominal=()):
    d, columns = distances(X, nominal)
    spreads = [1 if a in nominal else c.std(ddof=int(sd == "sample")) or 1 for a, c in enumerate(columns)]
    R = np.maximum(0, 1 - d / np.array(spreads)[:, None, None])
    other_class = np.asarray(y)[:, None] != np.asarray(y)

    def dependency(B):
        relation = R[B].min(axis=0) if tnorm == "min" else np.maximum(0, R[B].sum(axis=0) - (len(B) - 1))
        return np.where(other_class, 1 - relation, 1).min(axis=1).mean()

    # No attribute gains once the dependency of all is reached, so one rule covers both stops.
    return climb(dependency, ~d.any(axis=(1, 2)), 0)


def fuzzy_quickreduct(X, y, **parameters):
    return fuzzy_quickreduct_with_values(X, y, **parameters)[0]


def entropy(relation):
    return -np.log2(relation.mean(axis=1)).mean()


def rank(score, constant, k):
    """The first k by `score(a, chosen)`, and their scores. Constant attributes come last, and score 0."""
    k = int(np.ceil(np.sqrt(len(constant)))) if k is None else k
    chosen, values = [], []
    while len(chosen) < min(k, (~constant).sum()):
        scores = {a: score(a, chosen) for a in np.flatnonzero(~constant).tolist() if a not in chosen}
        chosen.append(min(a for a in scores if scores[a] >= max(scores.values()) - SLACK))
        values.append(scores[chosen[-1]])
    last = np.flatnonzero(constant).tolist()[: k - len(chosen)]
    return chosen + last, values + [0] * len(last)


def fmiufs_with_values(X, y, lambda_=1.0, k=None, nominal=()):
    R, constant = within_radius(X, lambda_, nominal)
    H = np.array([entropy(relation) for relation in R])
    information = H[:, None] + H - [[entropy(np.minimum(one, other)) for other in R] for one in R]
    relevance = information.mean(axis=1)

    def score(a, S):
        return relevance[a] - (np.mean([relevance[s] * information[a, s] / H[s] for s in S]) if S else 0)

    return rank(score, constant, k)


def fmiufs(X, y, **parameters):
    return fmiufs_with_values(X, y, **parameters)[0]


def euiar_with_values(X, y, lambda_=1.0, k=None, nominal=()):
    R, constant = within_radius(X, lambda_, nominal)
    CE = np.array([[1 - np.minimum(one, other).mean() for other in R] for one in R])

    def score(a, S):
        if not S:
            return CE[a, a]
        relation = R[[*S, a]].min(axis=0)
        joint = 1 - relation.mean()
        redundancy = np.mean([CE[a, a] + CE[s, s] - CE[a, s] for s in S])
        left = [c for c in range(len(R)) if c not in [*S, a]]
        interaction = [CE[a, c] + joint - (1 - np.minimum(relation, R[c]).mean()) - CE[a, a] for c in left]
        return joint - redundancy + (np.mean(interaction) if left else 0)

    return rank(score, constant, k)


def euiar(X, y, **parameters):
    return euiar_with_values(X, y, **parameters)[0]


def hkcmi_with_values(X, y, sigma=0.2, epsilon=0.001, nominal=()):
    d, _ = distances(X, nominal)
    R = np.array([1 - d[a] if a in nominal else np.exp(-(d[a] ** 2) / (2 * sigma**2)) for a in range(len(d))])
    CE = 1 - R.mean(axis=(1, 2))

    def information(B):
        relation = R[B].prod(axis=0)
        return np.mean(CE + (1 - relation.mean()) - [1 - (relation * other).mean() for other in R])

    return short_of_all(*climb(information, ~d.any(axis=(1, 2)), epsilon), len(d))


def hkcmi(X, y, **parameters):
    return hkcmi_with_values(X, y, **parameters)[0]


def fie_with_values(X, y, epsilon=0.001, nominal=()):
    d, _ = distances(X, nominal)
    R = np.maximum(0, 1 - 4 * d)
    same_class = np.asarray(y)[:, None] == np.asarray(y)
    of_class = entropy(same_class)

    def information(B):
        relation = R[B].min(axis=0)
        return entropy(relation) + of_class - entropy(np.minimum(relation, same_class))

    return climb(information, ~d.any(axis=(1, 2)), epsilon)


def fie(X, y, **parameters):
    return fie_with_values(X, y, **parameters)[0]
