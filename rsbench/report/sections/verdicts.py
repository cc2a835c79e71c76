"""The answer: the control's place, whom it beats, and the one table that shows it."""

from collections.abc import Iterator
from dataclasses import replace

from rsbench.report.comparison import BETTER, WORSE, Comparison, means_by_dataset
from rsbench.report.document import Link, Paragraph
from rsbench.report.pivot import Record, records
from rsbench.report.statistics import DECIMALS
from rsbench.report.table import Cell, Table
from rsbench.report.view import View, has

# Among more algorithms than this, a list of rivals is cut short after a few names.
MANY, FEW = 8, 3


def places(view: View, compared: list[Comparison]) -> Iterator[tuple[str, Link]]:
    """For each comparison, a sentence on the control, and a link to the evidence."""
    say = view.say
    for comparison in compared:
        if len(comparison.mean_ranks) < 2:
            continue
        subject = comparison.subject if view.protocol == "nested" else view.caption(comparison.subject)
        if view.control in comparison.mean_ranks:
            text = say.paragraph([_place(comparison), *_differences(comparison)])
        elif comparison.name in view.classifiers:
            text = say("{control} has too few results to be ranked.", control=view.control)
        else:
            continue
        evidence = view.name("ranks", comparison.name) if comparison.is_tested else view.name("standings")
        yield say("{subject}: {text}", subject=subject, text=text), Link(say("Evidence"), f"#{evidence}")


def linked(text: str, link: Link) -> Paragraph:
    return Paragraph([f"{text} ", link])


def _names(comparison: Comparison, labels: list[str]) -> str:
    return comparison.view.say.series(labels, FEW if len(comparison.mean_ranks) > MANY else None)


def _place(comparison: Comparison) -> str:
    say, control = comparison.view.say, comparison.control
    ranks = {label: round(rank, DECIMALS) for label, rank in comparison.mean_ranks.items()}
    in_order = sorted(ranks, key=ranks.__getitem__)
    ahead = [label for label in in_order if ranks[label] < ranks[control]]
    behind = [label for label in in_order if ranks[label] > ranks[control]]
    level = [label for label in comparison.pairs if ranks[label] == ranks[control]]
    clauses = [
        say(
            "{control} is {place} of {count}",
            control=control,
            place=say.ordinal(len(ahead) + 1),
            count=len(ranks),
        )
    ]
    if comparison.is_tested:
        clauses[0] = say("{place} by mean rank", place=clauses[0])
    if behind:
        clauses.append(say("ahead of {names}", names=_names(comparison, behind)))
    if level:
        clauses.append(say("level with {names}", names=_names(comparison, level)))
    if ahead:
        clauses.append(say("behind {names}", names=_names(comparison, ahead)))
    return say("{place}: {rivals}.", place=clauses[0], rivals=say.term("; ").join(clauses[1:]))


def _differences(comparison: Comparison) -> Iterator[str]:
    say, signs = comparison.view.say, comparison.signs
    if beaten := [label for label in signs if signs[label] == BETTER]:
        yield say("It is significantly better than {names}.", names=_names(comparison, beaten))
    if better := [label for label in signs if signs[label] == WORSE]:
        yield say("It is significantly worse than {names}.", names=_names(comparison, better))
    if comparison.can_differ and not signs:
        yield say("No difference is significant.")


def limits(view: View, compared: list[Comparison]) -> Iterator[str]:
    """Where the run is too small for the tests."""
    say, tested = view.say, [comparison for comparison in compared if comparison.is_tested]
    if not tested:
        yield say(
            "Statistical tests need at least two algorithms, and two data sets that all of them finished."
        )
    elif weak := [comparison for comparison in tested if not comparison.can_differ]:
        yield say(
            "On {count} data sets, the Wilcoxon-Holm test can find no difference; it needs {needed}.",
            count=len(weak[0].scores),
            needed=weak[0].sets_needed,
        )


def standings(view: View, compared: list[Comparison]) -> Table:
    """A row for each algorithm, best first, and a column for each comparison."""
    say, leading = view.say, compared[0].mean_ranks
    labels = sorted(view.summary.algorithm.unique(), key=lambda label: leading.get(label, len(leading) + 1))
    columns = [_standing_cells(comparison, labels) for comparison in compared]
    rows = [[view.label_cell(label), *cells] for label, *cells in zip(labels, *columns, strict=True)]
    for label, row in zip(labels, rows, strict=True):
        row[0].bold = label == view.control
    judged = [comparison.name in view.classifiers for comparison in compared]
    pairs = list(zip(compared, judged, strict=True))
    header: list[list[Cell | str]] = [
        ["", *(each.quantity.title if is_judge else "" for each, is_judge in pairs)],
        [say("Algorithm"), *(each.name if is_judge else each.quantity.title for each, is_judge in pairs)],
    ]
    notes, legend = [note for comparison in compared for note in comparison.notes], []
    if len(datasets := view.summary.dataset.unique()) == 1:
        caption = say("Results on {name}", name=datasets[0])
        notes = [view.sd_note(view.classifiers[0]), *notes]
    else:
        caption = say("Means over the data sets")
    if any(comparison.is_tested for comparison in compared):
        legend.append(say("In brackets: the mean rank, which decides the place; 1 is best."))
    if any(cell.sign for column in columns for cell in column):
        legend.append(sign_legend(view, say("Wilcoxon-Holm test over data sets")))
    return Table(view.name("standings"), view.caption(caption), header, rows, notes=notes, legend=legend)


def sign_legend(view: View, test: str) -> str:
    return view.say(
        "{control} is significantly better ({better}) or worse ({worse}): {test}, α = {alpha}.",
        control=view.control,
        better=BETTER,
        worse=WORSE,
        test=test,
        alpha=view.settings.alpha,
    )


def _standing_cells(comparison: Comparison, labels: list[str]) -> list[Cell]:
    view, column, rows = comparison.view, comparison.quantity.column, comparison.rows
    found: dict[str, Record] = {}
    if rows.dataset.nunique() == 1 and comparison.name in view.classifiers:
        found = {record["algorithm"]: record for record in records(rows)}
    else:
        scores = means_by_dataset(rows, comparison.quantity).reindex(comparison.scores.index)
        found = {label: {column: mean} for label, mean in scores.mean(skipna=False).items()}
    # Which is best is the ranks' to say, where there are any.
    quantity = replace(comparison.quantity, best=None) if comparison.is_tested else comparison.quantity
    coverage = rows.groupby("algorithm").coverage.mean()
    rivals = [{**found[label], "coverage": coverage[label]} if label in found else None for label in labels]
    cells = quantity.rival_cells(rivals, view.say)
    behind = view.say("It is behind another in coverage, the share of rows in the positive region.")
    for label, cell in zip(labels, cells, strict=True):
        if quantity.among and coverage.get(label, 1) < coverage.max() - 1e-9:
            cell.notes += (behind,)
        if comparison.is_tested and label in comparison.mean_ranks:
            cell.rank = f"{comparison.mean_ranks[label]:.2f}"
            cell.sign = comparison.signs.get(label, "") if comparison.control == view.control else ""
    return cells


def overview(view: View) -> Table:
    """All the headlines of a run of one algorithm, which would fill many tables of a single column."""
    say, shown, label = view.say, view.shown, view.summary.algorithm.iloc[0]
    metrics = list(dict.fromkeys(map(view.metric_of, view.classifiers)))
    facts = [replace(shown.size, sd=False, title=say("Size"))]
    notes = [view.sd_note(view.classifiers[0]), *view.stand_in_notes([label])]
    for classifier in view.classifiers:
        notes += [view.optimism_of(view.metric_of(classifier), classifier)]
        notes += [f"{classifier}: {note}" for note in view.optimistic_clusterings(classifier).values()]
    if view.about_costs:
        facts += [replace(shown.ttc, sd=False), shown.coverage]
        notes.append(view.cost_note)
    quantities = metrics + [fact for fact in [*facts, shown.stability] if has(view.summary, fact)]
    rows: list[list[Cell | str]] = [
        [view.dataset_cell(row["dataset"]), row["classifier"], *(each.cell(row, say) for each in quantities)]
        for row in records(view.summary)
    ]
    header = [say("Data set"), say("Classifier"), *(quantity.title for quantity in quantities)]
    caption = view.caption(say("Results of {algorithm}", algorithm=label))
    return Table(view.name("overview"), caption, [header], rows, stubs=2, notes=notes)
