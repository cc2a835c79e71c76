"""Fuzzy decisions and lower approximations under a Gaussian similarity that is cut off at a reach.

With a membership D(y) written as the distance `depth` at which 1 − similarity equals it, the lower
approximation min_y max(1 − R(x, y), D(y)) becomes min_y max(distance(x, y), depth(y)) over the y in
reach. So the loops compare distances, and need no exponential.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled, vectorised
from rsbench.kernels.simd import count_lanes, first_lane

# Points compared with one point at a time: few enough to stay in the cache.
_WORDS = 16
_TILE = 64 * _WORDS
# A tile's index has so many bins on each of so many attributes. It helps if it leaves at most
# one point in `_FEW`.
_FEW = 12
_BINS, _INDEXED = 64, 12
# After so many rows, a line looks for levels that no further row can change.
_STRIDE = 128

Bits = NDArray[np.uint64]


@compiled
def _bin(value: float) -> int:
    return int(min(max(value * _BINS, 0.0), _BINS - 1.0))


@compiled
def _index_tile(points: Floats, tile: int, below: Bits) -> None:
    """`below[a, bin]` gets a bit for each point of the tile that lies in a lower bin of attribute a."""
    for a in range(len(below)):
        for b in range(_BINS + 1):
            for word in range(_WORDS):
                below[a, b, word] = 0
        for i in range(min(_TILE, points.shape[1] - tile)):
            below[a, _bin(points[a, tile + i]) + 1, i // 64] |= np.uint64(1) << np.uint64(i % 64)
        for b in range(_BINS):
            for word in range(_WORDS):
                below[a, b + 1, word] |= below[a, b, word]


@compiled
def _reachable_bins(points: Floats, reach: Floats, start: int, stop: int) -> Indexes:
    """`[x - start, a]`: the start and stop of the bins that hold all values within reach of x."""
    bins = np.empty((stop - start, min(len(points), _INDEXED), 2), np.int64)
    for x in range(start, stop):
        for a in range(bins.shape[1]):
            bins[x - start, a, 0] = _bin(points[a, x] - reach[a] - SLACK)
            bins[x - start, a, 1] = _bin(points[a, x] + reach[a] + SLACK) + 1
    return bins


@compiled
def _shortlist(below: Bits, bins: Indexes, i: int, bits: Bits) -> int:
    """Set the `bits` of a tile's points that lie in the bins `bins[i]`, and count them."""
    count = 0
    for word in range(0, _WORDS, 4):
        first = second = third = fourth = ~np.uint64(0)
        for a in range(len(below)):
            low, high = np.uint64(bins[i, a, 0]), np.uint64(bins[i, a, 1])
            first &= below[a, high, word] ^ below[a, low, word]
            second &= below[a, high, word + 1] ^ below[a, low, word + 1]
            third &= below[a, high, word + 2] ^ below[a, low, word + 2]
            fourth &= below[a, high, word + 3] ^ below[a, low, word + 3]
        bits[word], bits[word + 1], bits[word + 2], bits[word + 3] = first, second, third, fourth
        count += count_lanes(first) + count_lanes(second) + count_lanes(third) + count_lanes(fourth)
    return count


@compiled
def _list_bits(bits: Bits, tile: int, found: Indexes) -> None:
    count = words = 0
    for word in range(_WORDS):
        words |= (bits[word] != 0) << word
    while words:
        word, words = first_lane(words), words & (words - 1)
        left = np.int64(bits[word])
        while left:
            found[count] = tile + 64 * word + first_lane(left)
            count, left = count + 1, left & (left - 1)


@vectorised
def _sift(
    points: Floats, reach: Floats, x: int, start: int, stop: int, found: Indexes, distances: Floats
) -> tuple[int, int]:
    """List the points of a range that are within reach of x on the first attributes, and their distance.

    It takes in attributes until few points are left. Returns how many points, and how many attributes.
    """
    size = alive = stop - start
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
    i = 0
    for count in range(alive):
        while distances[np.uint64(i)] == np.inf:
            i += 1
        found[count], distances[count] = start + i, distances[np.uint64(i)]
        i += 1
    return alive, done


@compiled
def _keep_reachable(
    points: Floats, reach: Floats, x: int, listed: int, done: int, found: Indexes, distances: Floats
) -> int:
    """Keep the `listed` points within reach of x on the attributes not yet `done`, and count them."""
    count = 0
    for i in range(listed):
        y, farthest = np.uint64(found[i]), distances[i] if done else 0.0
        for a in range(np.uint64(done), np.uint64(len(points))):
            distance = abs(points[a, y] - points[a, np.uint64(x)])
            if distance > reach[a]:
                break
            farthest = max(farthest, distance)
        else:
            found[count], distances[count] = y, farthest
            count += 1
    return count


@partial(compiled, inline="always")
def _visit_neighbours(
    points: Floats,
    reach: Floats,
    windows: Indexes,
    start: int,
    stop: int,
    visit: Callable[..., None],
    arguments: tuple[object, ...],
) -> None:
    """Call `visit(x, count, found, distances, *arguments)` with the points of each tile within reach of x.

    `windows[:, x]` holds them all.
    """
    found, distances = np.empty(_TILE, np.int64), np.empty(_TILE)
    bins = _reachable_bins(points, reach, start, stop)
    below, bits = np.empty((bins.shape[1], _BINS + 1, _WORDS), np.uint64), np.empty(_WORDS, np.uint64)
    for tile in range(windows[0, start], windows[1, stop - 1], _TILE):
        _index_tile(points, tile, below)
        for x in range(start, stop):
            low, high = max(tile, windows[0, x]), min(tile + _TILE, windows[1, x])
            count, done = _shortlist(below, bins, x - start, bits) if low < high else 0, 0
            if not count:
                continue
            if count * _FEW > high - low:
                count, done = _sift(points, reach, x, low, high, found, distances)
            else:
                _list_bits(bits, tile, found)
            if done < len(points):
                count = _keep_reachable(points, reach, x, count, done, found, distances)
            visit(x, count, found, distances, *arguments)


@compiled
def _add_masses(
    x: int,
    count: int,
    found: Indexes,
    distances: Floats,
    labels: Codes,
    weights: Indexes,
    sigma: float,
    masses: Floats,
) -> None:
    for i in range(count):
        y, spread = found[i], distances[i] / sigma
        masses[x, labels[y]] += weights[y] * np.exp(-0.5 * spread * spread)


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
    """Add to `masses[x, j]` the similarity of x to every row of class j."""
    _visit_neighbours(points, reach, windows, start, stop, _add_masses, (labels, weights, sigma, masses))


@compiled
def _reduce_lower(
    x: int, count: int, found: Indexes, distances: Floats, depths: Floats, lower: Floats
) -> None:
    for i in range(count):
        for s in range(depths.shape[1]):
            lower[x, s] = min(lower[x, s], max(distances[i], depths[found[i], s]))


@compiled
def lower_in_boxes(
    points: Floats, reach: Floats, windows: Indexes, start: int, stop: int, depths: Floats, lower: Floats
) -> None:
    """Reduce `lower[x, set]` to the lower approximation on several attributes, given `depths[y, set]`."""
    _visit_neighbours(points, reach, windows, start, stop, _reduce_lower, (depths, lower))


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
            # The levels below `zeros` have the least possible depth, as those of a flag soon do.
            zeros = 0
            for first in range(0, len(code), _STRIDE):
                for row in range(np.uint64(first), np.uint64(min(first + _STRIDE, len(code)))):
                    level = np.uint32(code[row])
                    if level >= zeros:
                        depth[level] = min(depth[level], depths[s, row])
                while zeros < size and depth[zeros] == 0:
                    zeros += 1
                if zeros == size:
                    break
            result = lower[s, offsets[index] : offsets[index] + size]
            _mirror(depth[:size], 1.0, mirrored_depth)
            _lower_from_left(mirrored[:size], mirrored_depth, reach[a], queue, mirrored_lower)
            _mirror(mirrored_lower[:size], 1.0, result)
            _lower_from_left(levels[a, :size], depth, reach[a], queue, result)


@compiled
def _mirror(source: Floats, sign: float, target: Floats) -> None:
    for i in range(len(source)):
        target[i] = sign * source[np.uint64(len(source) - 1 - i)]
