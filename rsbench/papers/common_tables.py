"""The tables that all three papers have."""

from collections.abc import Iterable, Mapping

import pandas as pd

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.papers.paper import PROTOCOL_TITLES, Run
from rsbench.report import Cell, Quantity, Table, pivot
from rsbench.report.table import Row

OPTIMISTIC = "Accuracy that is not nested is optimistic: the reducts and parameters saw the test rows."


def data_table(
    run: Run, name: str, caption: str, absent: Iterable[str] = (), notes: Iterable[str] = ()
) -> Table:
    """The sets as they are, with a footnote wherever a paper describes one otherwise."""
    rows: list[list[Cell | str | int]] = []
    for dataset in [*run.datasets, *absent]:
        entry, facts = CATALOGUE[dataset], run.datasets.get(dataset, {"status": "absent"})
        remarks = (" ".join(entry.remarks), facts.get("reason", ""))
        used = "yes" if facts["status"] == "ok" else "no"
        rows.append(
            [Cell(dataset, notes=remarks), entry.rows, entry.attributes, len(entry.classes) or "", used]
        )
    return Table(name, caption, [["Data set", "Rows", "Attributes", "Classes", "Run"]], rows, notes=notes)


def printed_and_ours(run: Run, printed: pd.DataFrame, methods: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The groups of columns of a table with the printed figures and ours under each protocol."""
    return {"Printed": printed} | {PROTOCOL_TITLES[p]: run.summary(p, methods) for p in run.views}


def side_by_side(
    run: Run,
    name: str,
    caption: str,
    groups: Mapping[str, pd.DataFrame],
    quantity: Quantity,
    *,
    rows: tuple[str, ...] = ("dataset",),
    notes: Iterable[str] = (),
) -> Table:
    """A column for each algorithm of each group. The best is bold within its group, never across groups."""
    titles = {"dataset": "Data set", "classifier": "Classifier"}
    keys = pd.concat([frame[list(rows)] for frame in groups.values()]).drop_duplicates()
    finished = set(keys.dataset).intersection(*(_finished(frame) for frame in groups.values()))

    def part(frame: pd.DataFrame) -> Table:
        headings = {column: titles[column] for column in rows}
        return pivot(
            frame,
            name,
            caption,
            rows=headings,
            columns="algorithm",
            quantities=[quantity],
            label_notes=run.view.stand_ins,
        )

    stubs = len(rows)
    bodies = [part(_with_rows(frame, keys)) for frame in groups.values()]
    averages = [
        part(_with_rows(frame, keys[keys.dataset.isin(finished)])).footer for frame in groups.values()
    ]

    def joined(parts: Iterable[list[list[Cell]]]) -> list[list[Cell]]:
        return [
            [*lines[0][:stubs], *(c for line in lines for c in line[stubs:])]
            for lines in zip(*parts, strict=True)
        ]

    upper = [title for title, body in zip(groups, bodies, strict=True) for _ in body.header[0][stubs:]]
    left_out = [dataset for dataset in keys.dataset.unique() if dataset not in finished]
    footer = joined(averages)
    remark = f"Every average leaves out {', '.join(left_out)}." if left_out and footer else ""
    header: list[Row] = [[*[""] * stubs, *upper], *joined(body.header for body in bodies)]
    return Table(
        name,
        caption,
        header,
        joined(b.rows for b in bodies),
        footer=footer,
        stubs=stubs,
        notes=[*notes, remark],
    )


def _finished(frame: pd.DataFrame) -> set[str]:
    """Printed figures have no status."""
    unfinished = frame.dataset[frame.status != "ok"] if "status" in frame else ()
    return set(frame.dataset) - set(unfinished)


def _with_rows(frame: pd.DataFrame, keys: pd.DataFrame) -> pd.DataFrame:
    """The frame with just these rows, in their order; one that it lacks says why."""
    cells = keys.merge(frame[["algorithm"]].drop_duplicates(), how="cross")
    filled = cells.merge(
        frame.assign(status=frame.get("status", "ok"), reason=frame.get("reason", "")), how="left"
    )
    absent = filled.status.isna()
    filled.loc[absent, "status"] = "skipped"
    filled.loc[absent, "reason"] = filled.dataset[absent].map(why_absent)
    return filled


def why_absent(dataset: str) -> str:
    is_private = dataset in CATALOGUE and not CATALOGUE[dataset].classes
    return f"{dataset} is private, so there is no figure of ours." if is_private else "Not part of this run."
