"""The discernibility function of a small table, with a set of attributes as the bits of one integer.

A clause is the set of attributes on which two conflicting rows differ. A reduct meets every clause.
"""

import numpy as np

from rsbench.kernels.compiling import Codes, Indexes, compiled


@compiled
def absorb(columns: Codes, row: int, first_rival: int, clauses: Indexes, count: int) -> tuple[int, int]:
    """Add the clauses of `row` with the rows from `first_rival` on, keeping only the minimal ones.

    The first `count` of `clauses` are in use. Returns the new count and the work done.
    """
    differences = np.zeros(columns.shape[1] - first_rival, np.int64)
    for attribute in range(len(columns)):
        value, rivals = columns[attribute, row], columns[attribute, first_rival:]
        for rival in range(len(rivals)):
            differences[rival] |= np.int64(rivals[rival] != value) << attribute
    work = 0
    for difference in differences:
        known = 0
        while known < count and clauses[known] & ~difference:
            known += 1
        work += known
        if known < count:
            # A clause that absorbs one will absorb more, so it moves up.
            clauses[known], clauses[known // 2] = clauses[known // 2], clauses[known]
            continue
        work += count
        kept = 0
        for known in range(count):
            if difference & ~clauses[known]:
                clauses[kept] = clauses[known]
                kept += 1
        clauses[kept], count = difference, kept + 1
    return count, work


@compiled
def size(attributes: int) -> int:
    count = 0
    while attributes:
        attributes &= attributes - 1
        count += 1
    return count


@compiled
def grow_reducts(clauses: Indexes, stack: Indexes, height: int, found: Indexes) -> tuple[int, int]:
    """Take up to `len(found)` steps of a depth-first search. Returns the stack's height and the number found.

    An entry of the stack holds the chosen attributes and those that may still be added. A step adds each
    attribute of the unmet clause that offers fewest, and gives up once a chosen one is not needed.
    """
    count = 0
    for _ in range(len(found)):
        if not height:
            break
        height -= 1
        chosen, allowed = stack[height, 0], stack[height, 1]
        needed = 0
        for clause in clauses:
            met = clause & chosen
            needed |= 0 if met & (met - 1) else met
        if needed != chosen:
            continue
        covered, offered = True, 0
        for clause in clauses:
            if not clause & chosen and (covered or size(clause & allowed) < size(offered)):
                covered, offered = False, clause & allowed
        if covered:
            found[count] = chosen
            count += 1
        while offered:
            # Each branch rules out the attributes of the later ones, so no reduct is reached twice.
            stack[height, 0], stack[height, 1] = chosen | (offered & -offered), allowed & ~offered
            offered &= offered - 1
            height += 1
    return height, count
