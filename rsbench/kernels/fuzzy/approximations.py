"""Fuzzy decisions and lower approximations under a Gaussian similarity that is cut off at a reach.

With a membership D(y) written as the distance `depth` at which 1 − similarity equals it, the lower
approximation min_y max(1 − R(x, y), D(y)) becomes min_y max(distance(x, y), depth(y)) over the y in
reach. So the loops compare distances, and need no exponential.
"""

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled, vectorised

# Points compared with one point at a time: few enough to stay in the cache.
_TILE = 256


@vectorised
def _neighbours(
    points: Floats, reach: Floats, windows: Indexes, x: int, tile: int, found: Indexes, distances: Floats
) -> int:
    """List the points of a tile within reach of x on every attribute, and their largest distance."""
    start, stop = max(tile, windows[0, x]), min(tile + _TILE, windows[1, x])
    size = alive = max(stop - start, 0)
    for i in range(size):
        distances[i] = 0.0
    done = 0
    while done < len(points) and alive * 24 > size:
        column, value, limit = points[done, start:stop], points[done, x], reach[done]
        alive = 0
        for i in range(size):
            distance = abs(column[i] - value)
            distances[i] = farthest = max(distances[i], distance if distance <= limit else np.inf)
            alive += farthest < np.inf
        done += 1
    # The few that are left are cheaper one by one.
    count, i = 0, -1
    for _ in range(alive):
        i += 1
        while distances[np.uint64(i)] == np.inf:
            i += 1
        farthest = distances[i]
        for a in range(done, len(points)):
            distance = abs(points[a, start + i] - points[a, x])
            if distance > reach[a]:
                break
            farthest = max(farthest, distance)
        else:
            found[count], distances[count] = start + i, farthest
            count += 1
    return count


@compiled
def add_class_masses(
    points: Floats,
    reach: Floats,
    windows: Indexes,
    start: int,
    stop: int,
    labels: Codes,
    weights: Indexes,
    sigma: float,
    masses: Floats,
) -> None:
    """Add to `masses[x, j]` the similarity of x to every row of class j. `windows[:, x]` holds them all."""
    found, distances = np.empty(_TILE, np.int64), np.empty(_TILE)
    for tile in range(windows[0, start], windows[1, stop - 1], _TILE):
        for x in range(start, stop):
            for i in range(_neighbours(points, reach, windows, x, tile, found, distances)):
                y, spread = found[i], distances[i] / sigma
                masses[x, labels[y]] += weights[y] * np.exp(-0.5 * spread * spread)


@compiled
def lower_in_boxes(
    points: Floats, reach: Floats, windows: Indexes, start: int, stop: int, depths: Floats, lower: Floats
) -> None:
    """Reduce `lower[x, set]` to the lower approximation on several attributes, given `depths[y, set]`."""
    found, distances = np.empty(_TILE, np.int64), np.empty(_TILE)
    for tile in range(windows[0, start], windows[1, stop - 1], _TILE):
        for x in range(start, stop):
            for i in range(_neighbours(points, reach, windows, x, tile, found, distances)):
                for s in range(depths.shape[1]):
                    lower[x, s] = min(lower[x, s], max(distances[i], depths[found[i], s]))


@compiled
def _lower_from_left(places: Floats, depths: Floats, reach: float, queue: Floats, lower: Floats) -> None:
    """Reduce `lower` by what each place gets from itself and those before it, in linear time.

    A queue holds the places that may still give the minimum: the farther, the shallower. The farthest
    leaves for good once its distance exceeds the depth of the next. Most depths of a nearly crisp set are
    0 or infinite. They bypass the queue, whose branches cannot be predicted.
    """
    head = tail = 0
    last_zero = -np.inf
    for i in range(len(places)):
        place, depth = places[i], depths[i]
        last_zero = max(last_zero, place if depth == 0 else -np.inf)
        least = place - last_zero if place - last_zero <= reach else np.inf
        if head < tail or depth != 2 * depth:  # one test for neither 0 nor infinite
            while head < tail and queue[tail - 1, 1] >= depth:
                tail -= 1
            queue[tail, 0], queue[tail, 1] = place, depth
            while head < tail and place - queue[head, 0] > min(reach, queue[head + 1, 1]):
                head += 1
            least = min(least, max(place - queue[head, 0], queue[head, 1]))
            tail += 0 < depth < np.inf
        lower[i] = min(lower[i], least)


@compiled
def lower_on_lines(
    levels: Floats,
    sizes: Indexes,
    codes: Codes,
    reach: Floats,
    attributes: Indexes,
    offsets: Indexes,
    depths: Floats,
    lower: Floats,
) -> None:
    """`lower[set, offset + level]` for single attributes, given `depths[set, row]`."""
    mirrored, depth, mirrored_depth, mirrored_lower = np.empty((4, codes.shape[1]))
    queue = np.empty((codes.shape[1], 2))
    for index in range(len(attributes)):
        a = attributes[index]
        code, size = codes[a], sizes[a]
        _mirror(levels[a, :size], -1.0, mirrored)
        for s in range(len(depths)):
            for i in range(size):
                depth[i] = mirrored_lower[i] = np.inf
            for row in range(len(code)):
                level = np.uint32(code[row])
                depth[level] = min(depth[level], depths[s, row])
            result = lower[s, offsets[index] : offsets[index] + size]
            _mirror(depth[:size], 1.0, mirrored_depth)
            _lower_from_left(mirrored[:size], mirrored_depth, reach[a], queue, mirrored_lower)
            _mirror(mirrored_lower[:size], 1.0, result)
            _lower_from_left(levels[a, :size], depth, reach[a], queue, result)


@compiled
def _mirror(source: Floats, sign: float, target: Floats) -> None:
    for i in range(len(source)):
        target[i] = sign * source[np.uint64(len(source) - 1 - i)]
