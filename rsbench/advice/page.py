"""A reduct as one web page."""

from rsbench.advice.reduction import Reduction
from rsbench.advice.tables import reduction_tables
from rsbench.advice.validation import Comparison, HeldOut
from rsbench.advice.wording import answer, caveats, lambda_note, score_title, shown_score
from rsbench.report import Chart, Figure, Report, Section, Series, single_page
from rsbench.report.document import Item


def reduction_page(reduction: Reduction, held_out: HeldOut | None) -> str:
    dataset = reduction.dataset
    leading: list[Item] = [*answer(reduction, held_out), *caveats(reduction, held_out)]
    if held_out and held_out.comparison:
        leading.append(_chart(reduction, held_out.comparison))
    sections = [
        Section("The answer", leading),
        Section("The evidence", [*reduction_tables(reduction, held_out, in_full=True)]),
        Section("The data", [*dataset.notes, *filter(None, [dataset.credit])]),
    ]
    return single_page(Report(f"Which tests predict {dataset.target} in {dataset.name}", sections))


def _chart(reduction: Reduction, comparison: Comparison) -> Figure:
    objective, full = reduction.objective, reduction.ttc_of_all
    own, of_all, guess = (
        shown_score(objective, each) for each in (comparison.answer, comparison.of_all, comparison.guess)
    )
    series = [
        Series("Chosen", [reduction.reduct.ttc or 0.0], [own], "points"),
        Series("All attributes", [full], [of_all], "points"),
        Series("A guess", [0, full], [guess, guess]),
    ]
    if reduction.menu:
        scores = [shown_score(objective, each) for each in comparison.options]
        series.insert(0, Series("The menu", [option.bill for option in reduction.menu.options], scores))
    title = score_title(objective)
    unit = " (%)" if objective.error_costs is None and objective.metric.percent else ""
    notes = [lambda_note(reduction)] if reduction.prices.uses_lambda else []
    chart = Chart("", "Bill", title + unit, series)
    return Figure("menu_chart", f"{title} on held-out rows, by the bill.", [chart], notes)
