"""Granular balls: sets of rows of `points[row, axis]`, each with a centre, a radius and a class."""

from typing import NamedTuple

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled, vectorised


class Ball(NamedTuple):
    """`size` is the number of rows that the centre and the radius describe. A merge adds to `rows` alone."""

    rows: Indexes
    size: int
    centre: Floats
    radius: float
    label: int
    pure: bool


@vectorised
def _distance(points: Floats, row: int, centre: Floats) -> float:
    squared = 0.0
    for axis in range(len(centre)):
        squared += (points[row, axis] - centre[axis]) ** 2
    return np.sqrt(squared)


@compiled
def _centre(points: Floats, rows: Indexes) -> Floats:
    centre = np.zeros(points.shape[1])
    for row in rows:
        for axis in range(len(centre)):
            centre[axis] += points[row, axis]
    for axis in range(len(centre)):
        centre[axis] /= len(rows)
    return centre


@compiled
def _majority(labels: Codes, rows: Indexes) -> tuple[int, bool]:
    """The commonest class, the first met of equally common ones, and whether it is the only one."""
    n_classes = 0
    for row in rows:
        n_classes = max(n_classes, labels[row] + 1)
    counts = np.zeros(n_classes, np.int64)
    for row in rows:
        counts[labels[row]] += 1
    label = labels[rows[0]]
    for row in rows:
        if counts[labels[row]] > counts[label]:
            label = labels[row]
    return label, counts[label] == len(rows)


@compiled
def ball_of(points: Floats, labels: Codes, rows: Indexes, enclosing: bool) -> Ball:
    """The radius of an `enclosing` ball is the largest distance to its centre; else it is the mean."""
    centre, total, largest = _centre(points, rows), 0.0, 0.0
    for row in rows:
        distance = _distance(points, row, centre)
        total, largest = total + distance, max(largest, distance)
    label, pure = _majority(labels, rows)
    return Ball(rows, len(rows), centre, largest if enclosing else total / len(rows), label, pure)


@compiled
def next_overlap(
    centres: Floats, radii: Floats, labels: Codes, start: int, centre: Floats, radius: float, label: int
) -> int:
    """The first of the listed balls from `start` on that has another class and overlaps this one, or −1."""
    if radius > SLACK:
        for other in range(start, len(radii)):
            if labels[other] != label and _distance(centres, other, centre) < radius + radii[other] - SLACK:
                return other
    return -1


@compiled
def _rounded(value: float, scale: float) -> float:
    return np.rint(value * scale) / scale


@compiled
def _peeled(points: Floats, labels: Codes, rows: Indexes) -> list[Ball]:
    """Again and again, make a ball of the rows within the majority class's mean distance of its centre."""
    parts = []
    while len(rows):
        label = _majority(labels, rows)[0]
        own, n_own = np.empty_like(rows), 0
        for row in rows:
            own[n_own] = row
            n_own += labels[row] == label
        centre, distances, total = _centre(points, own[:n_own]), np.empty(len(rows)), 0.0
        for position, row in enumerate(rows):
            distances[position] = _rounded(_distance(points, row, centre), 1e6)
            if labels[row] == label:
                total += distances[position]
        # No rounded mean is below the least of the rounded distances, so some row is inside.
        reach = _rounded(total / n_own, 1e6)
        inside, outside, n_inside = np.empty_like(rows), np.empty_like(rows), 0
        for position, row in enumerate(rows):
            inside[n_inside] = outside[position - n_inside] = row
            n_inside += distances[position] <= reach
        parts.append(ball_of(points, labels, inside[:n_inside].copy(), False))
        rows = outside[: len(rows) - n_inside]
    return parts


@compiled
def _split(points: Floats, labels: Codes, rows: Indexes) -> list[Ball]:
    """Peel the rows, and merge each part into the first later one of another class that nests with it."""
    parts, kept = _peeled(points, labels, rows), []
    for position in range(len(parts)):
        part = parts[position]
        centre = part.centre[None]
        for later in range(position + 1, len(parts)):
            host = parts[later]
            margin = abs(part.radius - host.radius) + SLACK
            if host.label != part.label and _distance(centre, 0, host.centre) <= margin:
                merged = np.concatenate((host.rows, part.rows))
                label, pure = _majority(labels, merged)
                parts[later] = Ball(merged, host.size, host.centre, host.radius, label, pure)
                break
        else:
            kept.append(part)
    return kept


@compiled
def _replace(balls: list[Ball], position: int, parts: list[Ball]) -> None:
    balls[position] = parts[0]
    for index in range(1, len(parts)):
        balls.append(parts[index])


@compiled
def _by_radius(balls: list[Ball]) -> list[Ball]:
    # Counting ranks compiles in a fraction of the time of a stable sort, and the caller is quadratic anyway.
    radii, ordered = np.empty(len(balls)), balls.copy()
    for position, ball in enumerate(balls):
        radii[position] = _rounded(ball.radius, 1e9)
    for position, radius in enumerate(radii):
        rank = 0
        for other in range(len(radii)):
            rank += (radii[other] < radius) | ((radii[other] == radius) & (other < position))
        ordered[rank] = balls[position]
    return ordered


@compiled
def rows_in_pure_balls(points: Floats, labels: Codes, everything: Indexes, size: int) -> int:
    """Split the impure balls of over `size` rows, then those that overlap a smaller one of another class."""
    balls, position = [ball_of(points, labels, everything, False)], 0
    while position < len(balls):
        ball = balls[position]
        if not ball.pure and ball.size > size:
            parts = _split(points, labels, ball.rows)
            if len(parts) > 1:
                _replace(balls, position, parts)
                continue
        position += 1

    balls = _by_radius(balls)
    # The earlier balls that are large enough to count.
    centres, radii, classes = np.empty_like(points), np.empty(len(points)), np.empty_like(labels)
    position = listed = total = 0
    while position < len(balls):
        ball, start = balls[position], 0
        while 2 * ball.size >= size:
            other = next_overlap(
                centres, radii[:listed], classes, start, ball.centre, ball.radius, ball.label
            )
            if other < 0:
                for axis in range(points.shape[1]):
                    centres[listed, axis] = ball.centre[axis]
                radii[listed], classes[listed] = ball.radius, ball.label
                listed += 1
                break
            _replace(balls, position, _split(points, labels, ball.rows))
            ball, start = balls[position], other + 1
        if ball.pure:
            total += len(ball.rows)
        position += 1
    return total
