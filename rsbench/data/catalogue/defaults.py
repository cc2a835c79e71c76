"""The roles of a catalogue set's columns: what its entry says, unless the user says otherwise."""

from collections.abc import Sequence

from rsbench.data.catalogue.entries import Entry
from rsbench.data.catalogue.local_files import CLASS
from rsbench.data.reading.options import Column, ReadOptions, positions


def with_defaults(entry: Entry, names: Sequence[str], given: ReadOptions) -> tuple[ReadOptions, list[str]]:
    """The options with the entry's nominal attributes, leaks and groups, and a note on each of the last two.

    Columns are numbered as in the whole table, whatever is left out.
    """

    def named(option: str, columns: Sequence[Column | None]) -> set[str]:
        return {names[i] for i in positions(option, [each for each in columns if each is not None], names)}

    kept = named("keep", given.keep)
    placed = named("drop", given.drop) | named("target", [given.target]) | named("groups", [given.groups])
    drop, nominal, groups, notes = list(given.drop), list(given.nominal), given.groups, []
    if given.codes == "nominal":
        nominal += entry.nominal_numbers
    for leak in entry.leaks:
        if leak in placed:
            continue
        if leak in kept:
            notes.append(f"Kept {leak}, which leaks the class")
        else:
            drop.append(leak)
            notes.append(f"Left out {leak}: it leaks the class; to keep it, say `keep: [{leak}]`")
    if entry.groups:
        nominal.append(entry.groups)
    if entry.groups and entry.groups not in kept | placed:
        if groups is None:
            groups = entry.groups
            notes.append(f"The rows of each {groups} share a fold; to part them, say `drop: [{groups}]`")
        else:
            drop.append(entry.groups)
    target = CLASS if given.target is None else given.target
    return ReadOptions(target=target, drop=drop, nominal=nominal, groups=groups), notes
