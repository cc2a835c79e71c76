"""One reduct of one table, for a person and for a program."""

from collections.abc import Iterator
from math import isfinite
from typing import TYPE_CHECKING, Any

from rsbench.errors import listing
from rsbench.report.language import ENGLISH
from rsbench.report.pivot import pivot, records
from rsbench.report.table import Cell, Table
from rsbench.report.view import Quantities

if TYPE_CHECKING:
    from rsbench.experiment.whole_reduct import HeldOut, Reduction

# --json has them all.
MOST_CUTS_SHOWN = 24


def reduction_facts(reduction: "Reduction", accuracy: "HeldOut | None") -> dict[str, Any]:
    reduct, names = reduction.reduct, reduction.dataset.names
    facts: dict[str, Any] = {
        "algorithm": reduction.algorithm.label,
        "attributes": reduction.attributes,
        "numbers": [attribute + 1 for attribute in reduct.selected],
        "rows": len(reduction.dataset.table),
        "all_attributes": len(names),
        "scales": reduct.scales,
        "cuts": reduction.cuts if reduct.scales else None,
        "ttc": reduct.ttc,
        "ttc_of_all": reduction.ttc_of_all,
        "coverage": reduct.coverage,
        **reduct.details,
        "measure": reduct.measure,
        "steps": [_present(vars(step) | {"attribute": names[step.attribute]}) for step in reduct.steps],
        "stop": reduct.stop,
    }
    if accuracy:
        columns = ("algorithm", "classifier", "accuracy", "accuracy_sd", "status", "reason")
        facts |= {
            "held_out": [_present(row) for row in records(accuracy.summary, columns)],
            "held_out_rows": accuracy.rows,
        }
    return _present(facts)


def _present(facts: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN and no infinity."""
    return {
        key: value
        for key, value in facts.items()
        if value is not None and value != "" and (not isinstance(value, float) or isfinite(value))
    }


def reduction_tables(reduction: "Reduction") -> Iterator[Table]:
    reduct, names = reduction.reduct, reduction.dataset.names
    stop = f"The search stopped: {reduct.stop.rstrip('.')}."
    if reduct.steps:
        steps = {
            "Step": [Cell(str(number), number) for number in range(1, len(reduct.steps) + 1)],
            "Attribute": [Cell(names[step.attribute]) for step in reduct.steps],
            "Scale": [_figure(step.scale) for step in reduct.steps],
            reduct.measure[:1].upper() + reduct.measure[1:] or "Value": [
                _figure(step.value) for step in reduct.steps
            ],
            "Gain": [_figure(step.gain) for step in reduct.steps],
            "Note": [Cell(step.note) for step in reduct.steps],
        }
        yield _table("steps", "The search", steps, [stop])
    scales = reduct.scales or [None] * len(reduct.selected)
    prices = [reduction.prices.cost(a, scale or 1) for a, scale in zip(reduct.selected, scales, strict=True)]
    chosen = {
        "Attribute": list(map(Cell, reduction.attributes)),
        "Scale": list(map(_figure, scales)),
        "Cost": list(map(_figure, prices)),
        "Cut points or groups": [Cell(_cuts_text(cuts)) for cuts in reduction.cuts],
    }
    caption = f"The reduct by {reduction.algorithm.label}: {len(reduct.selected)} of {len(names)} attributes"
    yield _table("reduct", caption, chosen, [*[stop] * (not reduct.steps), *_savings(reduction)])


def accuracy_table(reduction: "Reduction", accuracy: "HeldOut") -> Table:
    rows, total = accuracy.rows, len(reduction.dataset.table)
    used = f"a sample of {rows:,} of the {total:,} rows" if rows < total else f"all {total:,} rows"
    columns = ["classifier", "algorithm", "accuracy", "accuracy_sd", "status", "reason"]
    return pivot(
        accuracy.summary.reindex(columns=columns),
        "accuracy",
        "Held-out accuracy (%)",
        rows={"classifier": "Classifier"},
        columns="algorithm",
        quantities=[Quantities(ENGLISH).accuracy],
        average=False,
        notes=[f"Mean ± sd over folds of {used}; each fold finds its own reduct."],
    )


def _savings(reduction: "Reduction") -> Iterator[str]:
    reduct, full, pricing = reduction.reduct, reduction.ttc_of_all, reduction.dataset.pricing.kind
    ttc = reduct.ttc or 0.0
    saved = f", which saves {1 - ttc / full:.1%}" if full else ""
    yield f"Total test cost {ttc:.10g}, against {full:.10g} for all attributes{saved}."
    at_finest = reduction.prices.total(reduct.selected)
    if at_finest > ttc:
        dropping, coarsening = 1 - at_finest / full, (at_finest - ttc) / full
        yield f"Dropping tests saves {dropping:.1%}, and running others less precisely {coarsening:.1%}."
        coarse = (a for a, scale in zip(reduct.selected, reduct.scales or (), strict=True) if scale > 1)
        if any(isinstance(reduction.prices.entries[attribute], float) for attribute in coarse):
            yield (
                f"That assumes that scale l of a test with one price costs {reduction.prices.lambda_:g} / l "
                "of it. If your tests come at one precision only, add --set count=1."
            )
    if "lower_bound" in reduct.details:
        bound, gap = reduct.details["lower_bound"], reduct.details.get("gap", 0)
        verdict = "proven cheapest" if reduct.details.get("optimal") else "not proven cheapest"
        yield f"Lower bound {bound:.6g}, gap {gap:.1%}: {verdict}."
    if pricing == "drawn":
        yield "Costs are drawn at random."
    elif pricing == "unit" and "costs" not in reduction.algorithm.fixed:
        yield f"No prices were given, so each attribute costs 1{' at scale 1' * bool(reduct.scales)}."
    if pricing != "unit" and not reduction.algorithm.reducer.cost_sensitive:
        yield f"{reduction.algorithm.label} does not look at prices; min_cost finds the cheapest tests."
    if reduct.scales:
        yield "Scale 1 is the finest."
    if reduct.coverage is not None:
        yield f"Coverage {reduct.coverage:.1%}: rows told apart as well as by all attributes at scale 1."


def _table(name: str, caption: str, columns: dict[str, list[Cell]], notes: list[str]) -> Table:
    """Without the columns that have nothing to show."""
    shown = {title: cells for title, cells in columns.items() if any(cell.text for cell in cells)}
    return Table(
        name, caption, [list(shown) or ["Attribute"]], zip(*shown.values(), strict=True), notes=notes
    )


def _figure(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:z.6g}", value)


def _cuts_text(cuts: list[Any] | None) -> str:
    texts = (f"{{{listing(cut)}}}" if isinstance(cut, list) else f"{cut:.7g}" for cut in cuts or ())
    return listing(texts, MOST_CUTS_SHOWN)
