"""Which rows are one case, and would give each other's class away if a split parted them."""

from math import sqrt

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rsbench.kernels.compiling import Codes, Indexes
from rsbench.model.near_copies import replicate_links
from rsbench.model.rows import row_kinds
from rsbench.model.table import InformationTable

# Repeats beyond chance in this share of the rows can move an accuracy by about a point.
_HARMLESS_EXCESS = 0.02
_ROWS_TO_LOOK_AT = 2000


def cases_of(table: InformationTable, labels: Codes, groups: pd.Series | None, join_copies: bool) -> Indexes:
    """A number for each row, shared by the rows of a group and, if they are joined, by copies."""
    rows = np.arange(len(table))
    links = [(rows, rows)]
    if groups is not None:
        links.append((rows, _first_of_kind(pd.factorize(groups, use_na_sentinel=False)[0])))
    if join_copies:
        kinds = kinds_of_rows(table)
        first = _first_of_kind(kinds)
        distinct = np.flatnonzero(first == rows)
        if len(distinct) < len(rows) and not _chance_explains_repeats(table, labels, distinct):
            links.append((rows, first))
        if len(near := replicate_links(table, distinct)):
            replicated = np.isin(first, near)
            links += [(near[0], near[1]), (rows[replicated], first[replicated])]
    starts, ends = np.hstack(links)
    graph = coo_array((np.ones(len(starts)), (starts, ends)), (len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def kinds_of_rows(table: InformationTable) -> Indexes:
    """The same number for identical rows. Column by column, so that the table is not copied."""
    return row_kinds(pd.factorize(column, use_na_sentinel=False)[0] for column in table.cells)


def _first_of_kind(kinds: Indexes) -> Indexes:
    return np.unique(kinds, return_index=True)[1][kinds]


def _chance_explains_repeats(table: InformationTable, labels: Codes, distinct: Indexes) -> bool:
    """Where independent cases coincide this often, new cases will repeat old ones too, so nothing leaks.

    That needs under n² possible rows. Chance is then measured by shuffling the columns within each class.
    """
    n_rows, columns, possible = len(table), [], 1
    for column in table.schema.finest:
        codes, values = pd.factorize(table.cells[column], use_na_sentinel=False)
        if (possible := possible * len(values)) >= n_rows**2:
            return False
        if len(values) > 1:
            columns.append(codes)
    if not columns:
        return True
    random, classes = np.random.default_rng(0), pd.factorize(labels)[0]
    blocks = _dependent_blocks(columns, distinct)
    shuffled = (block[np.lexsort((random.random(n_rows), classes))] for block in blocks)
    by_chance = int(row_kinds(shuffled).max()) + 1
    spread = sqrt(min(by_chance, n_rows - by_chance))
    return by_chance - len(distinct) <= 3 * spread + _HARMLESS_EXCESS * n_rows


def _dependent_blocks(columns: list[Indexes], distinct: Indexes) -> list[Indexes]:
    """Columns that rule out combinations of each other's values, as 0/1 codes of one attribute do, as one.

    A combination counts as ruled out only where there are enough distinct rows to have shown it.
    """
    seen = distinct[:: 1 + len(distinct) // _ROWS_TO_LOOK_AT]
    blocks: list[Indexes] = []
    for column in columns:
        width = column.max() + 1
        for position, block in enumerate(blocks):
            combinations = (block.max() + 1) * width
            is_shown = combinations <= max(4, len(seen) / 2)
            if is_shown and len(np.unique(block[seen] * width + column[seen])) < combinations:
                blocks[position] = row_kinds([block, column])
                break
        else:
            blocks.append(column)
    return blocks
