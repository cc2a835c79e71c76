"""The answer in three lines, and the sentences that must stand beside it."""

from collections.abc import Iterator

import numpy as np

from rsbench.advice.reduction import Reduction
from rsbench.advice.validation import Comparison, HeldOut
from rsbench.errors import listing
from rsbench.evaluation.prediction import Prediction
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.kernels.compiling import Floats
from rsbench.reducers.wrappers.choosing import NOTHING_PREDICTS, ONLY_NOISE_IS_LEFT
from rsbench.reducers.wrappers.objective import Objective

# In standard errors. Chance gives these leads once in a hundred times, and once in six.
_CLEAR, _SLIGHT = 2.33, 1.0
# Folds that spent this many times the bill may have scored more than it buys.
_DEARER = 1.1


def answer(reduction: Reduction, held_out: HeldOut | None) -> list[str]:
    """What to order, what to expect, and which class pays for it."""
    comparison = held_out and held_out.comparison
    if not (held_out and comparison):
        return [_order(reduction, nothing_predicts(reduction, None))]
    lines = [_order(reduction, nothing_predicts(reduction, held_out)), _expectation(reduction, comparison)]
    if reduction.reduct.selected:
        lines.append(_weakest_class(reduction, comparison))
    return lines


def nothing_predicts(reduction: Reduction, held_out: HeldOut | None) -> bool:
    """Whether `keep_accuracy` found nothing, or what it found did not hold on the held-out rows."""
    if not reduction.menu or reduction.objective.error_costs is not None:
        return False
    if reduction.menu.reason == NOTHING_PREDICTS:
        return True
    if not (held_out and (found := held_out.comparison)):
        return False
    cases = held_out.dataset.table.cases
    # The answer has passed a test against noise already, so a slighter lead will do for it.
    leads = ((found.of_all, _CLEAR), (found.answer, _SLIGHT))
    return not any(reduction.objective.is_ahead(own, found.guess, cases, by) for own, by in leads)


def caveats(reduction: Reduction, held_out: HeldOut | None) -> Iterator[str]:
    yield from reduction.dataset.doubts
    if assumed := reduction.priced_by_lambda(reduction.reduct.tests):
        yield f"The price of {listing(assumed)} is assumed. {lambda_note(reduction)}"
    if held_out and held_out.comparison and reduction.reduct.selected:
        yield from _limits_of_the_score(reduction, held_out, held_out.comparison.answer)
    if held_out and _loses_too_much(reduction, held_out):
        yield f"That loss is above the tolerance. {_remedy(reduction)}"
    if reduction.menu or not reduction.algorithm.reducer.cost_sensitive:
        return
    if held_out is None:
        yield "These tests tell the table's rows apart, but may lose many points on new cases."
    if reduction.algorithm.reducer.name != "keep_accuracy":
        yield "For the cheapest tests that still predict, use --algorithm keep_accuracy."


def _limits_of_the_score(reduction: Reduction, held_out: HeldOut, prediction: Prediction) -> Iterator[str]:
    tested = set(prediction.truth.tolist())
    if untested := [name for code, name in enumerate(reduction.dataset.classes) if code not in tested]:
        yield f"That score leaves out {listing(untested)}, since no held-out row has that class."
    if held_out.mean_bill > _DEARER * (bill := reduction.reduct.ttc or 0):
        yield (
            f"The folds behind that score chose tests that cost {held_out.mean_bill:.4g} on average. "
            f"These cost {bill:.4g}, and may score lower."
        )


def _loses_too_much(reduction: Reduction, held_out: HeldOut) -> bool:
    adviser, found, objective = reduction.adviser, held_out.comparison, reduction.objective
    if not (adviser and found) or adviser.error_costs or nothing_predicts(reduction, held_out):
        return False
    return round(100 * (objective.score(found.of_all) - objective.score(found.answer)), 1) > adviser.tolerance


def _remedy(reduction: Reduction) -> str:
    is_forest = "forest" in next(iter(reduction.judges))
    if is_forest and reduction.reduct.stop == ONLY_NOISE_IS_LEFT and len(reduction.reduct.selected) <= 2:
        return (
            "No further test clearly beats noise, but a forest overfits one or two tests. "
            "A simpler classifier may lose less: try --set classifier=logistic_regression."
        )
    return "Consider a dearer row of the menu, or all tests."


def lambda_note(reduction: Reduction) -> str:
    return f"With λ = {reduction.prices.lambda_:g}, scale l of a test with one price costs λ / l of it."


def rows_used(used: PlannedDataset, whole: PlannedDataset) -> str:
    rows, total = len(used.table), len(whole.table)
    if used.n_test_rows:
        return f"the {used.n_test_rows:,} rows of the test file"
    of_what = f"a sample of {rows:,} of the {total:,} rows" if rows < total else f"all {total:,} rows"
    return f"a held-out part of {of_what}" if used.n_folds == 1 else f"{used.n_folds} folds of {of_what}"


def score_title(objective: Objective) -> str:
    return objective.metric.title if objective.error_costs is None else "Cost of errors"


def shown_score(objective: Objective, prediction: Prediction) -> float:
    """In percent where that is usual, and a cost as a positive number."""
    if objective.error_costs is not None:
        return -objective.score(prediction)
    return objective.score(prediction) * (100 if objective.metric.percent else 1)


def score_text(objective: Objective, prediction: Prediction) -> str:
    value = shown_score(objective, prediction)
    if objective.error_costs is not None:
        return f"{value:z,.2f}"
    return f"{value:z.1f}%" if objective.metric.percent else f"{value:z.3f}"


def recalls(prediction: Prediction) -> Floats:
    """NaN for a class without held-out rows."""
    sizes = prediction.confusion.sum(axis=1)
    return np.divide(prediction.confusion.diagonal(), sizes, out=np.full(len(sizes), np.nan), where=sizes > 0)


def _order(reduction: Reduction, is_useless: bool) -> str:
    names, count, full = reduction.attributes, len(reduction.dataset.names), reduction.ttc_of_all
    if is_useless:
        order = f"do not rely on {listing(names)}" if names else "order no test"
        return f"Nothing predicts the class ({reduction.dataset.target}) better than a guess, so {order}."
    if not names:
        return f"{'Order no test' if reduction.menu else 'No attribute is kept'}: {reduction.reduct.stop}."
    verb = "Order" if reduction.is_priced else "Keep"
    line = f"{verb if reduction.menu else reduction.algorithm.label + ' keeps'} {listing(names)}: "
    if not reduction.is_priced:
        return f"{line}{len(names)} of {count} attributes."
    bill = reduction.reduct.ttc or 0.0
    share = f" ({bill / full:.0%})" if full else ""
    return f"{line}{len(names)} of {count} tests, for {bill:.10g} of {full:.10g}{share}."


def _expectation(reduction: Reduction, comparison: Comparison) -> str:
    objective = reduction.objective
    predictions = (comparison.answer, comparison.of_all, comparison.guess)
    if objective.error_costs is not None:
        bills = (reduction.reduct.ttc or 0.0, reduction.ttc_of_all, 0.0)
        own, of_all, guess = (b - objective.score(p) for b, p in zip(bills, predictions, strict=True))
        return (
            f"Expect tests and errors to cost {own:,.2f} a case, against {of_all:,.2f} with all tests "
            f"and {guess:,.2f} with none."
        )
    own_text, all_text, guess_text = (score_text(objective, each) for each in predictions)
    if not reduction.reduct.selected:
        return f"{objective.metric.title}: {all_text} with all attributes, and {guess_text} by a guess."
    loss = 100 * (objective.score(comparison.of_all) - objective.score(comparison.answer))
    change = f"a {'loss' if loss >= 0 else 'gain'} of {abs(loss):.1f} points"
    return (
        f"{objective.metric.title} on new cases, with {next(iter(reduction.judges))}: {own_text}, {change} "
        f"from {all_text} with all attributes. A guess gets {guess_text}."
    )


def _weakest_class(reduction: Reduction, comparison: Comparison) -> str:
    own, of_all = recalls(comparison.answer), recalls(comparison.of_all)
    worst = int(np.nanargmax(of_all - own))
    if of_all[worst] - own[worst] < 0.005:
        return "No class loses as much as half a point of recall."
    return (
        f"The class that loses most is {reduction.dataset.classes[worst]}: {own[worst]:.1%} of its "
        f"{comparison.answer.confusion[worst].sum():,} rows are found, against {of_all[worst]:.1%}."
    )
