"""Results folders of made-up figures, for the tests of reports."""

import json
from itertools import product

import numpy as np
import pandas as pd

from rsbench.evaluation.metrics import METRICS, USUAL
from rsbench.results.folder import Folder, to_csv
from rsbench.results.reading import Results, metric_facts
from rsbench.results.schema import FORMAT_VERSION, TABLES, columns_of

COLUMNS = {name: columns_of(name, USUAL) for name in TABLES}
AGGREGATES = COLUMNS["grid"][5:-2]
DELTAS = {"delta": [-2.0, -1.5, -1.0, -0.5, 0.0]}


def algorithm(label, grid=None, **facts):
    return {
        "label": label,
        "name": label,
        "source": "",
        "stands_in_for": "",
        "departure": "",
        "is_plugin": False,
        "prefilter": None,
        "ranking": False,
        "supervised": True,
        "fingerprint": "",
        "choose": "best_accuracy",
        "size_of": None,
        "cost_sensitive": False,
        "uses_scales": False,
        "parameters": {},
        "grid": grid or {},
    } | facts


def made_up(
    path,
    datasets=("wine", "glass"),
    algorithms=("first", "second"),
    classifiers=("knn",),
    protocols=("nested",),
    costs="unit",
    further=False,
    edit=None,
    **config,
):
    """A stored run in which each algorithm is less accurate than the one before.

    `edit(tables, manifest)` may change it before it is written.
    """
    rng = np.random.default_rng(0)
    algorithms = [algorithm(entry) if isinstance(entry, str) else entry for entry in algorithms]
    rows = {name: [] for name in COLUMNS}

    def figures(place):
        values = {name: 0.01 if name.endswith("_sd") else rng.uniform(0.5, 0.9) for name in AGGREGATES}
        size = rng.uniform(3, 9)
        values |= {"accuracy": 0.95 - 0.02 * place + rng.normal(0, 0.01), "n_attributes": size}
        return values | {"ttc": size * rng.uniform(40, 60), "coverage": 1.0, "status": "ok", "reason": ""}

    for protocol, dataset, (place, entry) in product(protocols, datasets, enumerate(algorithms)):
        cell = {"protocol": protocol, "dataset": dataset, "algorithm": entry["label"]}
        for values in product(*entry["grid"].values()):
            point = cell | {"parameters": json.dumps(dict(zip(entry["grid"], values, strict=True)))}
            reduct = figures(place)
            named = {"attributes": '["a", "b"]', "scales": "2 1" if entry["cost_sensitive"] else ""}
            rows["reducts"].append(point | reduct | named | {"repeat": 1, "fold": 1})
            scored = [
                point | reduct | {"classifier": name, "accuracy": figures(place)["accuracy"]}
                for name in classifiers
            ]
            rows["grid"] += scored
            last = list(values) == [each[-1] for each in entry["grid"].values()]
            rows["folds"] += [
                row | {"repeat": 1, "fold": f, "chosen": last, "pooled": False}
                for row in scored
                for f in (1, 2)
            ]
        rows["summary"] += [
            row | {"choose": entry["choose"], "optimistic": protocol != "nested"} for row in scored
        ]
        if not further or protocol != protocols[-1]:
            continue
        for kind, level, name in product(["labels", "attributes"], [0, 0.1, 0.2], classifiers):
            noisy = figures(place + 30 * level)
            rows["noise"].append(cell | noisy | {"kind": kind, "level": level, "classifier": name})
        for draw in range(1, 6):
            drawn = {"distribution": "uniform", "draw": draw, "chosen": True}
            rows["cost_draws"].append(cell | figures(place) | drawn)
        for share in (0.25, 0.5, 1):
            timed = {
                "axis": "rows",
                "share": share,
                "size": 200 * share,
                "seconds": 4**place * share / 999,
            }
            rows["timing"].append(cell | timed | {"status": "ok"})
    tables = {name: pd.DataFrame(found).reindex(columns=COLUMNS[name]) for name, found in rows.items()}
    facts = {"rows": 178, "attributes": 13, "classes": 3, "nominal": 0, "missing": 0, "notes": []}
    facts |= {"splitting": "folds", "folds": 2, "doubts": [], "class_names": [], "prices": None}
    facts["discount"] = 1.5 if costs == "drawn" else None
    judge = {"kind": "classifier", "source": "scikit-learn", "departure": "", "fingerprint": ""}
    manifest = {
        "format_version": FORMAT_VERSION,
        "name": "trial",
        "protocols": list(protocols),
        "config": {
            "seed": 0,
            "language": "en",
            "control": None,
            "outliers": "clip",
            "validation": {"folds": 2, "holdout": None, "repeats": 1, "duplicates": "together"},
            "scales": {"method": "nested_width", "bins": 4, "count": 3},
        }
        | config,
        "datasets": [
            {"name": name, "status": "ok", "credit": "", "costs": costs} | facts for name in datasets
        ],
        "algorithms": algorithms,
        "classifiers": [{"label": name, "name": name, "parameters": {}} | judge for name in classifiers],
        "metrics": [metric_facts(METRICS[name]) for name in USUAL],
        "metric": "accuracy",
        "inner_folds": 5,
        "timed_subsets": 3,
        "notices": [],
        "versions": {"rsbench": "1.0.0"},
        "machine": {"system": "Linux", "processor": "x86_64", "cores": 2},
    }
    if edit:
        edit(tables, manifest)
    folder = Folder(path)
    manifest["tables"] = [name for name, table in tables.items() if len(table)]
    for name in manifest["tables"]:
        folder.write(f"{name}.csv", to_csv(tables[name]))
    folder.write("manifest.json", json.dumps(manifest))
    return Results(path)


def fail(tables, dataset, label, status="failed", reason="It broke."):
    """Take away every figure of one algorithm on one data set."""
    for table in tables.values():
        if len(table):
            rows = (table.dataset == dataset) & (table.algorithm == label)
            table[["status", "reason"]] = table[["status", "reason"]].astype(object)
            table.loc[rows, table.columns.intersection(AGGREGATES)] = np.nan
            table.loc[rows, ["status", "reason"]] = status, reason


def tables_of(report):
    return {table.name: table for table in report.tables}


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]
