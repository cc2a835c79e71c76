"""LEM2 and its vote, from the definition, for a table of categories. A condition is (attribute, value)."""

from collections import Counter


def covered(X, conditions):
    return {row for row, values in enumerate(X) if all(values[a] == value for a, value in conditions)}


def lem2(X, y, rules="certain"):
    """Pairs of conditions and a class."""
    classes, found = sorted(set(y)), []
    blocks = [covered(X, list(enumerate(values))) for values in X]
    rows_of = {(a, value): covered(X, [(a, value)]) for values in X for a, value in enumerate(values)}

    def laplace(condition):
        counts = Counter(y[row] for row in rows_of[condition])
        return (max(counts.values()) + 1) / (counts.total() + len(classes))

    for label in classes:
        quantifier = all if rules == "certain" else any
        target = {row for row, block in enumerate(blocks) if quantifier(y[other] == label for other in block)}
        goal = set(target)
        while goal:
            rule = []
            while not covered(X, rule) <= target:
                left = covered(X, rule) & goal
                unused = [condition for condition in rows_of if condition not in rule]
                rule.append(min(unused, key=lambda c: (-len(rows_of[c] & left), -laplace(c), c)))
            for condition in list(rule):
                rest = [other for other in rule if other != condition]
                if rest and covered(X, rest) <= target:
                    rule = rest
            found.append((rule, label))
            goal -= covered(X, rule)
    return found


def predict_by_strength(X, y, rules, queries):
    votes = [Counter() for _ in queries]
    for conditions, label in rules:
        for row in covered(queries, conditions):
            votes[row][label] += len(covered(X, conditions)) * len(conditions)
    return [max(sorted(set(y)), key=lambda label: (own[label], list(y).count(label))) for own in votes]
