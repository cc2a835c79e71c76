"""The report of a run: which sections it has, and which of its tables a terminal shows."""

from collections.abc import Callable, Iterable

from rsbench.report.document import Item, Report, Section
from rsbench.report.options import Options
from rsbench.report.sections import further, headline, setup, significance
from rsbench.report.sections.attributes import attribute_tables
from rsbench.report.sections.failures import failure_items
from rsbench.report.sections.frontier import frontier_items
from rsbench.report.sections.grids import grid_items
from rsbench.report.table import Table
from rsbench.report.view import View
from rsbench.results.reading import Results

# The most rows of chosen attributes that a terminal shows.
SHORT = 8


def build_report(results: Results, options: Options | str | None = None) -> Report:
    """Verdicts first; then each subject, under each protocol. No figure is drawn until it is written.

    The language is the run's, unless one is given.
    """
    language = options.language if isinstance(options, Options) else options
    protocols = sorted(results.manifest["protocols"])  # nested first
    views = [View(results, protocol, language) for protocol in protocols]
    first = views[0]  # for what no protocol affects
    say, shown = first.say, first.shown
    views = [view for view in views if not view.summary.empty]
    compared = {view.protocol: significance.comparisons(view) for view in views}

    def under_each(items: Callable[[View], Iterable[Item]]) -> list[Item]:
        return [item for view in views for item in items(view)]

    def overview(view: View) -> list[Item]:
        return [headline.overview(view)] if view.summary.algorithm.nunique() == 1 else []

    verdicts: list[Item] = list(failure_items(first))
    for view in views:
        if view.optimism:
            verdicts.append(
                say(
                    "Under the whole-table protocol, reducts and parameters were chosen on all rows, "
                    "so its accuracy is optimistic."
                )
            )
        verdicts += significance.conclusions(view, compared[view.protocol])
    verdicts = list(dict.fromkeys(verdicts))
    paragraph = setup.setup_paragraph(first)
    notices = results.manifest["notices"]
    sections: dict[str, list[Item]] = {
        say("Verdicts"): [*verdicts, *under_each(overview)],
        say("Set-up"): [
            paragraph,
            *notices,
            setup.dataset_table(first),
            *setup.reading_notes(first),
            setup.algorithm_table(first),
        ],
        say("Accuracy"): under_each(lambda view: headline.accuracy_tables(view, shown.accuracy)),
        say("Reducts"): under_each(lambda view: [*headline.reduct_tables(view), *attribute_tables(view)]),
        say("Test cost"): under_each(headline.cost_tables),
        say("Cost against accuracy"): under_each(frontier_items),
        say("Stability"): under_each(headline.stability_tables),
        say("Statistical tests"): under_each(
            lambda v: significance.significance_items(v, compared[v.protocol])
        ),
        say("Parameters"): under_each(grid_items),
        say("Noise"): list(further.noise_items(first)),
        say("Draws of costs"): list(further.cost_draw_items(first)),
        say("Running time"): list(further.timing_items(first)),
        say("Balanced accuracy"): under_each(
            lambda view: headline.accuracy_tables(view, shown.balanced_accuracy)
        ),
        say("Macro F1"): under_each(lambda view: headline.accuracy_tables(view, shown.macro_f1)),
    }
    report = Report(
        results.manifest["name"],
        [Section(title, items) for title, items in sections.items() if items],
        language=say.code,
        verdicts=[item for item in verdicts if isinstance(item, str)],
        setup=paragraph,
        unlisted=[headline.ttc_table(view) for view in views if not view.about_costs],
    )
    tables: dict[str, Table] = {table.name: table for table in report.tables}
    names = [name for view in views for name in _main_names(view, brief=view is not views[0])]
    attributes = tables.get(views[0].name("attributes")) if views else None
    if attributes and len(first.datasets) == 1 and len(attributes.rows) <= SHORT:
        names.append(attributes.name)
    report.main_tables = [tables[name] for name in [*names, "failures"] if name in tables]
    return report


def _main_names(view: View, brief: bool) -> list[str]:
    labels = view.summary.algorithm.unique()
    if len(labels) == 1:
        accuracy, details = [view.name("overview")], [view.name("grid", labels[0])]
    else:
        accuracy = [view.name("accuracy", classifier) for classifier in view.classifiers]
        details = [view.name("size"), *[view.name("ttc")] * view.about_costs]
        details.append(view.name("stability", view.classifiers[0]))
    return accuracy if brief else [*accuracy, *details, view.name("gap")]
