"""Carries out a plan, and writes its results folder."""

import json
import os
import platform
from contextlib import closing, suppress
from typing import Any

import pandas as pd

from rsbench.errors import InputError
from rsbench.experiment.digests import as_json, code_digest, digest, versions
from rsbench.experiment.execution.cluster import DaskBackend
from rsbench.experiment.execution.store import STORE, open_store
from rsbench.experiment.execution.work import Progress, Work
from rsbench.experiment.execution.workers import Backend, LocalBackend
from rsbench.experiment.further import cost_draw_rows, noise_rows, timing_rows
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.protocols import Condition, cross_validate
from rsbench.experiment.records import Row, fold_rows, grid_rows, reduct_rows, summary_row
from rsbench.results.folder import MANIFEST, PAGE, Folder, to_csv
from rsbench.results.reading import COLUMNS, FORMAT_VERSION, Results


def backend_for(jobs: int | None, scheduler: str | None) -> "closing[Backend]":
    return closing(DaskBackend(scheduler) if scheduler else LocalBackend(jobs))


def run_plan(
    plan: Plan, folder: Folder, backend: Backend, progress: Progress, fresh: bool = False
) -> Results:
    """Compute what the folder's store lacks, and write the tables of facts. The report writes the page."""
    manifest = _manifest(plan)
    if not fresh and _is_finished(folder, manifest):
        return Results(folder.path)
    files = [PAGE, MANIFEST, *(f"{name}.csv" for name in COLUMNS)]
    folder.check_free(files)
    if fresh:
        folder.sweep(STORE)
    with open_store(folder) as store:
        tables = _tables(plan, Work(store, backend, plan.config.time_limit, progress))
    # The manifest goes first and comes back last, so that no report reads a mixture of two runs.
    for name in files:
        folder.sweep(name)
    for name, frame in tables.items():
        folder.write(f"{name}.csv", to_csv(frame))
    failures = sum(int(frame["status"].isin(["failed", "timed_out"]).sum()) for frame in tables.values())
    manifest |= {"tables": list(tables), "failures": failures, "machine": _machine()}
    folder.write(MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False))
    return Results(folder.path)


def _tables(plan: Plan, work: Work) -> dict[str, pd.DataFrame]:
    protocols = plan.config.validation.protocol
    cells = cross_validate(plan, work, [Condition(protocol) for protocol in protocols])
    fits = {fit: cell.condition.protocol for cell in cells for fit in cell.fits}
    skipped: list[Row] = [
        {"protocol": protocol, "dataset": name, "algorithm": algorithm.label, "classifier": classifier}
        | {"choose": algorithm.choose, "status": "skipped", "reason": reason}
        for protocol in protocols
        for name, reason in plan.skipped.items()
        for algorithm in plan.algorithms_on(name, protocol)
        for classifier in plan.classifiers
    ]
    rows = {
        "folds": [row for cell in cells for row in fold_rows(cell)],
        "reducts": [
            {"protocol": protocol} | row for fit, protocol in fits.items() for row in reduct_rows(fit)
        ],
        "grid": [row for cell in cells for row in grid_rows(cell)],
        "summary": [*map(summary_row, cells), *skipped],
        "noise": noise_rows(plan, work),
        "cost_draws": cost_draw_rows(plan, work),
        "timing": timing_rows(plan, work),
    }
    tables = {}
    for name in filter(rows.get, rows):
        frame = pd.DataFrame(rows[name])
        details = (
            [column for column in frame if column not in COLUMNS["reducts"]] if name == "reducts" else []
        )
        tables[name] = frame.reindex(columns=COLUMNS[name] + details)
    if "reducts" in tables:  # a size that is taken from another algorithm is asked for by each classifier
        tables["reducts"] = tables["reducts"].drop_duplicates(
            [c for c in COLUMNS["reducts"] if c != "seconds"]
        )
    return tables


def _manifest(plan: Plan) -> dict[str, Any]:
    facts = {dataset.name: dataset.facts() for dataset in plan.datasets}
    manifest = {
        "format_version": FORMAT_VERSION,
        "name": plan.name,
        "protocols": plan.config.validation.protocol,
        "config": plan.config,
        "datasets": [
            facts.get(name) or {"name": name, "status": "skipped", "reason": plan.skipped[name]}
            for name in plan.names
        ],
        "algorithms": [algorithm.facts() for algorithm in plan.algorithms],
        "classifiers": [
            {"label": label, "name": entry.name, "parameters": entry.parameters}
            for label, entry in plan.classifiers.items()
        ],
        "notices": plan.notices(),
        "versions": versions(),
    }
    code = code_digest(("kernels", "model", "reducers", "experiment", "report", "papers"))
    manifest["fingerprint"] = digest(manifest, code, [dataset.sample.checksum for dataset in plan.datasets])
    return json.loads(as_json(manifest))


def _is_finished(folder: Folder, manifest: dict[str, Any]) -> bool:
    with suppress(InputError):
        stored = Results(folder.path).manifest
        return (
            stored.get("fingerprint") == manifest["fingerprint"]
            and not stored["failures"]
            and folder.is_intact()
        )
    return False


def _machine() -> dict[str, Any]:
    return {
        "system": platform.system(),
        "processor": platform.processor() or platform.machine(),
        "cores": os.cpu_count(),
    }
