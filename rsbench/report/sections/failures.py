"""Whatever did not finish, and why."""

from collections import defaultdict
from collections.abc import Iterator

from rsbench.report.pivot import records, status_word
from rsbench.report.table import Table
from rsbench.report.view import View

MOST_NAMES = 8


def failure_items(view: View) -> Iterator[str | Table]:
    """A sentence on the whole run, under all its protocols; then a row for each distinct failure."""
    say, results = view.say, view.results
    parts = {
        say("headline"): results.summary,
        say("grid point"): results.grid,
        say("noise"): results.noise,
        say("cost draws"): results.cost_draws,
        say("timing"): results.timing,
    }
    skipped = {d["name"]: d for d in results.manifest["datasets"] if d["status"] != "ok"}
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, dataset in skipped.items():
        found[name, say("all"), dataset["status"], dataset["reason"]] = [say("all")]
    columns = ["dataset", "algorithm", "status", "reason"]
    for part, frame in parts.items():
        failed = frame[(frame.status != "ok") & ~frame.dataset.isin(skipped)]
        for record in records(failed.drop_duplicates(columns), columns):
            found[tuple(record.values())].append(part)
    if not found:
        return
    rows = [
        [dataset, algorithm, status_word(status, say), say.list(where), reason]
        for (dataset, algorithm, status, reason), where in found.items()
    ]
    names = list(dict.fromkeys(dataset for dataset, *_ in found))
    yield say(
        "Some results are missing, on {names}. The tables mark them, and no average or test hides them.",
        names=say.series(names, MOST_NAMES),
    )
    header = [say("Data set"), say("Algorithm"), say("Status"), say("Affects"), say("Reason")]
    yield Table("failures", say("What did not finish"), [header], rows, stubs=2)
