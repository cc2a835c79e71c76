"""From the parts of a table to a data set: types, class, and an account of every guess."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rsbench.data.dataset import Dataset
from rsbench.data.reading.cells import Part, Stack
from rsbench.data.reading.columns import Typing
from rsbench.data.reading.grid import blank_rows
from rsbench.data.reading.identifiers import holds_dates, is_key, is_named_key, names_person
from rsbench.data.reading.numbers import NUMBER_GAPS, is_number
from rsbench.data.reading.options import ReadOptions, positions
from rsbench.data.reading.roles import Roles, as_texts, check_classes, counted, gap_notes, names_class
from rsbench.errors import InputError, listing

_IDS = "it labels the rows, as an ID does; to keep it, say `keep: [{}]`"
_DATES = "it holds dates; to keep them as categories, say `keep: [{}]`"
_UNLISTED = "it is not among the @inputs; to keep it, say `keep: [{}]`"


def interpret(name: str, parts: list[Part], options: ReadOptions) -> Dataset:
    first, *others = parts
    names = first.names
    for other in others:
        _check_alike(first, other)
    roles = Roles.of(names, options, first.layout.holds_numbers, first.grid.target)
    text = {roles.target, *roles.nominal, *first.grid.nominal} | (
        {roles.groups} if roles.groups is not None else set()
    )
    return _Reading(Stack.of(parts, roles.attributes, text, options), names, roles, options).dataset(name)


def _check_alike(first: Part, other: Part) -> None:
    ours, theirs = first.names, other.names
    if ours != theirs:
        pairs = (f"has {b!r} for {a!r}" for a, b in zip(ours, theirs, strict=True) if a != b)
        difference = next(pairs) if len(ours) == len(theirs) else f"has {len(theirs)} columns for {len(ours)}"
        raise InputError(
            f"{other.path.name} {difference} in {first.path.name}; the parts of a table need the same columns"
        )


@dataclass
class _Reading:
    stack: Stack
    names: list[str]
    roles: Roles
    options: ReadOptions

    @cached_property
    def typing(self) -> Typing:
        return Typing(self.stack.decimal, self.options.missing, self.stack.place)

    @property
    def first(self) -> Part:
        return self.stack.parts[0]

    @cached_property
    def kept(self) -> set[int]:
        return {*positions("keep", self.options.keep, self.names), *self.roles.nominal}

    @cached_property
    def keys(self) -> set[int]:
        """The columns that are IDs by their name. Row labels that pandas or R wrote have none."""
        header = self.first.layout.header
        names = [header[0] or ("index" if any(header) else ""), *header[1:]]
        columns = self.stack.cells.columns
        return {i for i in self.roles.attributes if i not in self.kept and is_named_key(names[i], columns[i])}

    def dataset(self, name: str) -> Dataset:
        y = self._classes()
        groups, notes = self._groups()
        X, left_out = self._attributes(
            [i for i in self.roles.attributes if groups is None or self.names[i] != groups.name]
        )
        notes += [f"Left out {listing(names)}: {why.format(names[0])}" for why, names in left_out.items()]
        if X.columns.empty:
            raise InputError(". ".join(["no attribute is left beside the class", *notes]))
        notes = [self._account(X, y), *self.stack.cells.notes, *notes, *gap_notes(X)]
        return Dataset(name, X, y, groups, tuple(notes))

    def _groups(self) -> tuple[pd.Series | None, list[str]]:
        """The column asked for, or else an ID that repeats, a person's before any other; and a note on it."""
        if self.roles.groups is not None:
            return self._labels(self.roles.groups, "group", ""), []
        for i in sorted(self.keys, key=lambda i: (not names_person(self.names[i]), i)):
            name, cells = self.names[i], self.stack.cells.columns[i]
            if cells.dtype != object and not names_person(name) and self._is_key(name, cells):
                continue
            ids = pd.Series(self.typing.categories(cells) if cells.dtype == object else cells, name=name)
            if ids.dropna().duplicated().any():
                groups = as_texts(ids)
                # Rows without an ID have nothing in common.
                groups[groups.isna()] = [self.stack.place(row) for row in groups.index[groups.isna()]]
                return groups, [
                    f"Took {name} as `groups`: it is an ID that repeats, so the rows of each of its "
                    f"{ids.nunique():,} values share a fold; say `keep: [{name}]` to make it an attribute, "
                    f"or `drop: [{name}]` to ignore it"
                ]
        return None, []

    def _attributes(self, candidates: list[int]) -> tuple[pd.DataFrame, dict[str, list[str]]]:
        """The typed attributes, and the columns left out for each reason."""
        kept, declared = self.kept, {*self.roles.nominal, *self.first.grid.nominal}
        columns: dict[str, np.ndarray | pd.Categorical] = {}
        left_out: dict[str, list[str]] = {}
        for i in candidates:
            name, cells = self.names[i], self.stack.cells.columns[i]
            if not self.first.layout.header[i] and i not in kept and self._is_margin(i):
                continue
            if i in self.keys or (i in self.first.grid.unlisted and i not in kept):
                left_out.setdefault(_IDS if i in self.keys else _UNLISTED, []).append(name)
                continue
            typed = self.typing.categories(cells) if i in declared else self.typing.typed(name, cells)
            if i not in kept and (holds_dates(typed) or self._is_key(name, typed)):
                left_out.setdefault(_DATES if holds_dates(typed) else _IDS, []).append(name)
                continue
            if isinstance(typed, pd.Categorical):
                self._check_declared(i, typed)
                if i not in kept | declared:
                    self.typing.check_spelling(name, typed)
            columns[name] = typed
        return pd.DataFrame(columns), left_out

    def _check_declared(self, column: int, cells: pd.Categorical) -> None:
        allowed = [part.grid.allowed.get(column) for part in self.stack.parts]
        if column not in self.roles.nominal and None not in allowed:
            self.typing.check_declared(self.names[column], cells, set().union(*filter(None, allowed)))

    def _is_key(self, name: str, cells: np.ndarray | pd.Categorical) -> bool:
        """Each part may count its rows from 1."""
        parts = self.stack.slices()
        return is_key(name, cells) or (len(parts) > 1 and all(is_key(name, cells[part]) for part in parts))

    def _is_margin(self, column: int) -> bool:
        """Whether a column without a name is empty. A few cells in it are notes, or have slipped."""
        blank = blank_rows([self.stack.cells.columns[column]])
        if any(self.first.layout.header) and 0.5 < blank.mean() < 1:
            raise InputError(
                f"column {column + 1} has no name and is mostly empty, but not in "
                f"{self.stack.place(int(blank.argmin()))}; name it, or say `drop: [{column + 1}]`"
            )
        return bool(blank.all())

    def _labels(self, column: int, role: str, other_fix: str) -> pd.Series:
        name, labels = self.names[column], self.typing.categories(self.stack.cells.columns[column])
        if (absent := labels.isna()).any():
            row, rows = int(absent.argmax()), [*self.options.drop_rows, *self.stack.cells.rows[absent][:20]]
            raise InputError(
                f"{self.stack.place(row)} has no {role} in column {name!r}"
                + (f" (one of {absent.sum():,} such rows)" if absent.sum() > 1 else "")
                + f"; fill it in, or leave it out with `drop_rows: [{listing(rows, len(rows))}]`{other_fix}"
            )
        self._check_declared(column, labels)
        if role == "class" and column not in self.roles.nominal and len(labels.categories) <= 1000:
            self.typing.check_spelling(name, labels)
        return pd.Series(labels, name=name).astype(object)

    def _classes(self) -> pd.Series:
        target = self.roles.target
        fix = f"pick another class column, as in `target: {self._likeliest_class()}`"
        y = self._labels(target, "class", f", or {fix}" if self.options.target is None else "")
        declared = target in self.roles.nominal
        check_classes(y, declared, fix)
        counts = y.value_counts()
        self._check_first_row(y, counts)
        if counts[y.iloc[-1]] == 1:
            self._check_last_row()
        words = [label for label in counts.index if not is_number(label)]
        stray = len(words) == 1 and len(counts) > 2 and (words[0] in NUMBER_GAPS or counts[words[0]] == 1)
        if stray and not declared:
            raise InputError(
                f"{self.stack.place(int((y == words[0]).argmax()))}, column {y.name!r}, holds {words[0]!r} "
                f"among numbered classes; mend it, or say `nominal: [{y.name}]` if it is a class"
            )
        return y

    def _check_first_row(self, y: pd.Series, counts: pd.Series) -> None:
        """A header of numbers passes for data, until its last cell makes the only class of one row."""
        headless = self.options.header is None and not any(self.first.layout.header)
        if headless and len(y) >= 7 and list(counts.index[counts == 1]) == [y[0]] and not is_number(y[0]):
            raise InputError(
                f"{self.stack.place(0)} alone has the class {y[0]!r}, so it could be a header or data; "
                "say `header: true` or `header: false`"
            )

    def _check_last_row(self) -> None:
        """Totals without a label pass for a row with a class of its own."""
        cells = self.stack.cells
        numeric = [cells.columns[i] for i in self.roles.attributes if cells.columns[i].dtype != object]
        with np.errstate(all="ignore"):
            sums = [np.isclose(np.nansum(each[:-1]), each[-1], atol=0) for each in numeric if each[-1]]
        if len(cells.rows) > 4 and sum(sums) > max(1, len(sums) / 2):
            raise InputError(
                f"{self.stack.place(len(cells.rows) - 1)} holds the sums of the rows above; "
                f"leave it out with `drop_rows: [{cells.rows[-1]}]`"
            )

    def _likeliest_class(self) -> str:
        """Another column to suggest: near an edge, with few values."""
        edges = self.roles.attributes[:3] + self.roles.attributes[-3:]
        distinct = {
            i: len(pd.unique(self.stack.cells.columns[i][:: 1 + len(self.stack.cells.rows) // 2000]))
            for i in edges
        }
        best = min(distinct, key=lambda i: distinct[i] if distinct[i] > 1 else np.inf)
        return self.first.layout.header[best] or str(best + 1)

    def _account(self, X: pd.DataFrame, y: pd.Series) -> str:
        files = listing((part.path.name for part in self.stack.parts), 3)
        guesses = [self.first.grid.described, self.first.layout.described]
        guesses += ["decimal comma"] * (self.stack.decimal == ",")
        nominal = [name for name, dtype in X.dtypes.items() if dtype.kind != "f"]
        types = f"{len(nominal):,} nominal: {listing(nominal, 4)}" if nominal else "all numeric"
        return (
            f"Read {files} ({', '.join(filter(None, guesses))}): {counted(len(X), 'row')}, "
            f"{counted(X.shape[1], 'attribute column')} ({types}), "
            f"{y.nunique():,} classes in column {self.roles.target + 1} ({y.name})"
            + ("; `target` picks another" if self.options.target is None and not names_class(y.name) else "")
        )
