"""Searches for a given number of attributes that meet every clause, on sets packed into 64-bit words.

`clauses[clause]` is the set of attributes that tell a pair of rows apart. `misses[attribute]` is the set of
clauses without that attribute, and the last row of `misses` is the set of all clauses.
"""

import numpy as np

from rsbench.kernels.compiling import Indexes, compiled

MET, STUCK = -1, -2
# How many unmet clauses a branch looks at, and how many words of them rank its attributes.
_CLAUSES_SEEN, _WORDS_SEEN = 200, 64


@compiled
def size(word: int) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@compiled
def lowest(word: int) -> int:
    return size(~word & (word - 1))


@compiled
def last_attribute(
    clauses: Indexes, unmet: Indexes, missed: Indexes, allowed: Indexes, common: Indexes
) -> tuple[int, int]:
    """An allowed attribute in every clause that is both unmet and missed, or `STUCK`; and the work done."""
    for word in range(len(common)):
        common[word] = allowed[word]
    work = 10
    for block in range(len(unmet)):
        rest = unmet[block] & missed[block]
        while rest:
            clause, left = 64 * block + lowest(rest), 0
            rest &= rest - 1
            for word in range(len(common)):
                common[word] &= clauses[clause, word]
                left |= common[word]
            work += 10 + len(common)
            if not left:
                return STUCK, work + 2 * block
    for word in range(len(common)):
        if common[word]:
            return 64 * word + lowest(common[word]), work + 2 * len(unmet)
    return STUCK, work


@compiled
def tightest(clauses: Indexes, unmet: Indexes, allowed: Indexes, room: int, used: Indexes) -> tuple[int, int]:
    """An unmet clause with few allowed attributes, and the work done.

    It gives `MET` if none is unmet, and `STUCK` if one has no allowed attribute or over `room` share none.
    """
    for word in range(len(used)):
        used[word] = 0
    best, fewest, seen, work = MET, 64 * len(allowed) + 1, 0, 20
    for block in range(len(unmet)):
        rest = unmet[block]
        while rest:
            clause, count, overlap = 64 * block + lowest(rest), 0, 0
            rest &= rest - 1
            for word in range(len(allowed)):
                count += size(clauses[clause, word] & allowed[word])
                overlap |= clauses[clause, word] & used[word]
            if not overlap:
                room -= 1
                for word in range(len(allowed)):
                    used[word] |= clauses[clause, word] & allowed[word]
            if room < 0 or not count:
                return STUCK, work
            if count < fewest:
                best, fewest = clause, count
            seen += 1
            work += 10 + 2 * len(allowed)
        if seen >= _CLAUSES_SEEN:
            break
    return best, work


@compiled
def strongest(offered: Indexes, misses: Indexes, unmet: Indexes) -> tuple[int, int]:
    """The offered attribute that leaves the fewest of the first clauses unmet, and the work done."""
    best, fewest, work = STUCK, 64 * len(unmet) + 1, 0
    for word in range(len(offered)):
        rest = offered[word]
        while rest:
            attribute, count = 64 * word + lowest(rest), 0
            rest &= rest - 1
            for block in range(min(len(unmet), _WORDS_SEEN)):
                count += size(unmet[block] & misses[attribute, block])
            work += 10 + min(len(unmet), _WORDS_SEEN)
            if count < fewest:
                best, fewest = attribute, count
    return best, work


@compiled
def first_of_last_two(
    clauses: Indexes, misses: Indexes, unmet: Indexes, offered: Indexes, allowed: Indexes, common: Indexes
) -> tuple[int, int]:
    """An offered attribute that one more makes a cover, or `STUCK`; and the work done.

    Those that fail are no longer allowed.
    """
    work = 0
    for word in range(len(offered)):
        rest = offered[word]
        while rest:
            attribute = 64 * word + lowest(rest)
            last, spent = last_attribute(clauses, unmet, misses[attribute], allowed, common)
            work += spent
            if last != STUCK:
                return attribute, work
            allowed[word] ^= rest & -rest
            rest &= rest - 1
    return STUCK, work


@compiled
def enumerate_covers(
    clauses: Indexes, misses: Indexes, chosen: Indexes, allowed: Indexes, depth: int, work_limit: int
) -> tuple[int, bool, int]:
    """Go on with a depth-first search for a cover of up to `len(chosen)` attributes.

    It stands at `chosen[:depth]`, and `allowed[d]` is what may follow `chosen[:d]`. A step takes an attribute
    of an unmet clause, which later branches then do without. Returns the new depth, which is −1 once the
    search is over, whether it stands at a cover, and the work done.
    """
    blocks, words = misses.shape[1], clauses.shape[1]
    unmet = np.empty((len(chosen) + 1, blocks), np.int64)
    offered, scratch = np.empty(words, np.int64), np.empty(words, np.int64)
    for block in range(blocks):
        unmet[0, block] = misses[-1, block]
        for d in range(depth):
            unmet[d + 1, block] = unmet[d, block] & misses[chosen[d], block]
    work = depth * blocks
    while depth >= 0 and work < work_limit:
        room = len(chosen) - depth
        clause, spent = tightest(clauses, unmet[depth], allowed[depth], room, scratch)
        work += spent + blocks
        if clause == MET:
            return depth, True, work
        if clause == STUCK:
            depth -= 1
            continue
        for word in range(words):
            offered[word] = clauses[clause, word] & allowed[depth, word]
        if room == 1:
            attribute, spent = last_attribute(clauses, unmet[depth], misses[-1], offered, scratch)
        elif room == 2:
            attribute, spent = first_of_last_two(
                clauses, misses, unmet[depth], offered, allowed[depth], scratch
            )
        else:
            attribute, spent = strongest(offered, misses, unmet[depth])
        work += spent
        if attribute == STUCK:
            depth -= 1
            continue
        chosen[depth] = attribute
        allowed[depth, attribute // 64] ^= 1 << attribute % 64
        for word in range(words):
            allowed[depth + 1, word] = allowed[depth, word]
        for block in range(blocks):
            unmet[depth + 1, block] = unmet[depth, block] & misses[attribute, block]
        depth += 1
    return depth, False, work


@compiled
def least_missed(misses: Indexes, chosen: Indexes, weights: Indexes, moved: Indexes) -> tuple[int, int]:
    """The position of the chosen attribute that alone meets the least weight, and the work done.

    The last to come stays, and the longest chosen goes at a tie.
    """
    blocks = misses.shape[1]
    never, at_most_once = misses[-1].copy(), misses[-1].copy()
    for attribute in chosen:
        for block in range(blocks):
            at_most_once[block] = never[block] | (at_most_once[block] & misses[attribute, block])
            never[block] &= misses[attribute, block]
    newest = 0
    for attribute in chosen:
        newest = max(newest, moved[attribute])
    best, least, work = 0, np.inf, 3 * blocks * len(chosen)
    for position, attribute in enumerate(chosen):
        loss = 0
        for block in range(blocks):
            rest = at_most_once[block] & ~misses[attribute, block]
            while rest:
                loss += weights[64 * block + lowest(rest)]
                rest &= rest - 1
                work += 10
        score = loss + moved[attribute] / (newest + 1)
        if score < least and (moved[attribute] < newest or not newest):
            best, least = position, score
    return best, work


@compiled
def swap_attributes(
    clauses: Indexes, misses: Indexes, chosen: Indexes, weights: Indexes, moved: Indexes, work_limit: int
) -> tuple[bool, int]:
    """Exchange chosen attributes, one at a time, until they are a cover. Returns whether, and the work done.

    A step adds the attribute of the heaviest unmet clause that meets the most weight. A clause grows heavier
    with each step that leaves it unmet. `moved` has the step at which each attribute last came or went.
    """
    width, blocks = len(moved), misses.shape[1]
    unmet, pending = np.empty(blocks, np.int64), np.empty(len(clauses), np.int64)
    gains = np.empty(width, np.int64)
    step = work = 0
    for attribute in range(width):
        step = max(step, moved[attribute])
    trial = np.empty(len(chosen) + 1, np.int64)
    while work < work_limit:
        step += 1
        for block in range(blocks):
            unmet[block] = misses[-1, block]
        for position, attribute in enumerate(chosen):
            trial[position] = attribute
            for block in range(blocks):
                unmet[block] &= misses[attribute, block]
        count = 0
        for block in range(blocks):
            rest = unmet[block]
            while rest:
                pending[count] = 64 * block + lowest(rest)
                rest &= rest - 1
                count += 1
        if not count:
            return True, work
        gains.fill(0)
        for clause in pending[:count]:
            weights[clause] += 1
            weight = weights[clause]
            for word in range(clauses.shape[1]):
                bits, own = clauses[clause, word], gains[64 * word : 64 * word + 64]
                for bit in range(len(own)):
                    own[bit] += weight * (bits >> bit & 1)
        target, best, most = pending[step * 7919 % count], 0, -np.inf
        for attribute in range(width):
            if clauses[target, attribute // 64] >> attribute % 64 & 1:
                rested = moved[attribute] < step - 2
                score = gains[attribute] * rested - moved[attribute] / step
                if score > most:
                    best, most = attribute, score
        trial[-1], moved[best] = best, step
        position, spent = least_missed(misses, trial, weights, moved)
        moved[trial[position]] = step
        if position < len(chosen):
            chosen[position] = best
        work += 500 + spent + blocks * len(chosen) + (count + 8) * width
    return False, work
