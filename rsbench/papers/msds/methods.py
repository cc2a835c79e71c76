"""Which algorithm of the config answers to which method of the paper."""

from typing import Any

from rsbench.papers.common_tables import why_absent
from rsbench.papers.paper import Run
from rsbench.report.pivot import records

OURS = {"proposed": "msds", "ref22": "common_scale", "ref18": "coarse_cover", "ref16": "stepwise_scale"}
TITLES = {"proposed": "proposed", "ref22": "[22]", "ref18": "[18]", "ref16": "[16]"}
METHODS = (*OURS.values(), "min_cost", "all_attributes")
GRID = "msds_grid"
PRIVATE = "score"
# The paper made these inconsistent, by a treatment that it does not describe.
TREATED = ("qsar", "hill")
TREATMENT = "The paper altered QSAR and Hill in a way that it does not describe; ours are unaltered."


def headline(run: Run, protocol: str, dataset: str, algorithm: str, classifier: str = "") -> dict[str, Any]:
    if dataset == PRIVATE:
        return {"status": "skipped", "reason": why_absent(dataset)}
    return run.headline(protocol, dataset, algorithm, classifier)


def selection(run: Run, dataset: str, algorithm: str) -> dict[str, Any]:
    """The headline's reduct of the whole table, with its attributes and scales in index order, as printed."""
    summary = headline(run, "whole_table", dataset, algorithm)
    if summary["status"] != "ok":
        return summary
    reducts = run.results.reducts
    own = reducts[(reducts.fold == 0) & (reducts.dataset == dataset) & (reducts.algorithm == algorithm)]
    [reduct] = records(own[own.parameters == summary["parameters"]])
    pairs = sorted(zip(map(int, reduct["numbers"].split()), reduct["scales"].split(), strict=True))
    return reduct | {
        "attributes": " ".join(str(number) for number, _ in pairs),
        "scales": " ".join(scale for _, scale in pairs),
    }
