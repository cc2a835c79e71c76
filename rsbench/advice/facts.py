"""A reduct for a program: what `--json` prints."""

from math import isfinite
from typing import Any

from rsbench.advice.reduction import Reduction
from rsbench.advice.validation import Comparison, HeldOut
from rsbench.advice.wording import answer, nothing_predicts, recalls
from rsbench.evaluation.prediction import Prediction
from rsbench.report.pivot import records


def reduction_facts(reduction: Reduction, held_out: HeldOut | None) -> dict[str, Any]:
    reduct, names = reduction.reduct, reduction.dataset.names
    facts: dict[str, Any] = {
        "answer": answer(reduction, held_out),
        "doubts": list(reduction.dataset.doubts) or None,
        "algorithm": reduction.algorithm.label,
        "attributes": reduction.attributes,
        "numbers": [attribute + 1 for attribute in reduct.selected],
        "rows": len(reduction.training),
        "all_attributes": len(names),
        "scales": reduct.scales,
        "cuts": reduction.cuts if reduct.scales else None,
        "ttc": reduct.ttc,
        "ttc_of_all": reduction.ttc_of_all,
        "lambda": reduction.prices.lambda_ if reduction.prices.uses_lambda else None,
        "priced_by_lambda": reduction.priced_by_lambda(reduct.tests) or None,
        "coverage": reduct.coverage,
        **reduct.details,
        "measure": reduct.measure,
        "steps": [present(vars(step) | {"attribute": names[step.attribute]}) for step in reduct.steps],
        "stop": reduct.stop,
    }
    comparison = held_out.comparison if held_out else None
    if reduction.menu:
        facts["predicts"] = not nothing_predicts(reduction, held_out)
        facts["menu"] = _menu(reduction, comparison)
    if held_out:
        columns = (
            "algorithm",
            "classifier",
            "accuracy",
            "accuracy_sd",
            "balanced_accuracy",
            "status",
            "reason",
        )
        facts["held_out"] = [present(row) for row in records(held_out.summary, columns)]
        facts["held_out_rows"] = held_out.dataset.n_test_rows or len(held_out.dataset.table)
    if comparison:
        has_costs = reduction.objective.error_costs is not None
        facts["metric"] = "error_cost" if has_costs else reduction.objective.metric.name
        facts["classes"] = list(reduction.dataset.classes)
        compared = {
            "answer": comparison.answer,
            "all_attributes": comparison.of_all,
            "guess": comparison.guess,
        }
        facts["expected"] = {
            name: present({"score": _score(reduction, own), **class_facts(own)})
            for name, own in compared.items()
        }
    return present(facts)


def class_facts(prediction: Prediction) -> dict[str, Any]:
    recall = [value if isfinite(value) else None for value in recalls(prediction).tolist()]
    return {"recall": recall, "confusion": prediction.confusion.tolist()}


def present(facts: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN and no infinity."""
    return {
        key: value
        for key, value in facts.items()
        if value is not None and value != "" and (not isinstance(value, float) or isfinite(value))
    }


def _menu(reduction: Reduction, comparison: Comparison | None) -> list[dict[str, Any]]:
    assert reduction.menu
    rows = []
    for position, option in enumerate(reduction.menu.options):
        row = {
            "attributes": [reduction.dataset.names[attribute] for attribute, _ in option.panel],
            "scales": [scale for _, scale in option.panel if scale] or None,
            "ttc": option.bill,
            "priced_by_lambda": reduction.priced_by_lambda(option.panel) or None,
            "score": _score(reduction, comparison.options[position]) if comparison else None,
            "advised": option == reduction.menu.advice,
        }
        rows.append(present(row))
    return rows


def _score(reduction: Reduction, prediction: Prediction) -> float:
    score = reduction.objective.score(prediction)
    return score if reduction.objective.error_costs is None else -score
