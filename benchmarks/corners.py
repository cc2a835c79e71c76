"""The shapes and commands on which rsbench 1.0.0 was slow, each beside that release or another rival."""

from benchmarks import categories, first_release, reading, savings
from benchmarks.answers import same_selections
from benchmarks.measuring import CORES, ROOT, RSBENCH, Job, Worker, measure_command
from benchmarks.sheet import COMPARISON, comparison, figure, verdict
from benchmarks.tables import Table, scratch

REDUCERS = [
    "neighborhood",
    "neighborhood_dependency",
    "neighborhood_entropy",
    "ensemble_selector",
    "kernel_entropy_optimistic",
    "kernel_entropy_pessimistic",
    "fuzzy_quickreduct",
    "fixed_threshold_mg",
    "fsiar",
]
SHAPES = [Table("sparse", 2000, 1000, classes=4), Table("many_classes", 20_000, 10, classes=50)]
# The reducer, its parameters, the table and the target. 1.0.0's `fruar` had no tolerance.
FITS = [
    ("fruar", {"lambda": 0.3, "tol": 0}, Table("sonar"), 20),
    *((name, {}, table, 10) for table in SHAPES for name in REDUCERS),
]
# 1.0.0 gets this long, or else as long as the target allows.
LEAST_LIMIT = 15
COMMANDS_RATIO, MOST_SLOWDOWN = 3, 1.5


def run(sheet):
    reading.compare(sheet, [reading.NARROWER, reading.WIDE])
    categories.run(sheet)
    savings.beside_highs(sheet)
    if sheet.quick:
        return
    _first_run(sheet)
    if not first_release.unpacked():
        sheet.say("The comparisons with 1.0.0 are skipped, since they need git and the repository's history.")
        return
    _fits(sheet)
    _commands(sheet)
    if sheet.match == "reproduction":
        _reproduction(sheet)
    elif not sheet.match:
        sheet.say("`--match reproduction` times the whole reproduction beside that of 1.0.0.")


def _fits(sheet):
    chosen = [fit for fit in FITS if sheet.wants(fit[0], fit[2].name)]
    if chosen:
        sheet.say(
            f"Warm fits beside those of 1.0.0, with {CORES} threads. 1.0.0 is stopped after {LEAST_LIMIT} s, "
            "or once the target is met. `fruar` is out of reach on the two large tables, for both."
        )
    sheet.table("Reducer", "Table", "Answer", *COMPARISON)
    with Worker(CORES) as worker, Worker(CORES, root=first_release.unpacked()) as old_worker:
        for name, parameters, table, target in chosen:
            job = Job.ours(name, table, [parameters])
            ours = worker.measure(job)
            limit = max(LEAST_LIMIT, 1.05 * target * ours.seconds)
            if old := old_worker.measure(job, limit=limit):
                same = same_selections(table, ours.answer, [each["selected"] for each in old.answer])
                sheet.row(
                    name, table, sheet.checked(f"{name} on {table}", *same), *comparison(ours, old, target)
                )
            else:
                bounds = f"over {figure(float(limit))}", f"over {figure(limit / ours.seconds)}×"
                sheet.row(
                    name,
                    table,
                    "not compared",
                    ours.seconds,
                    *bounds,
                    f"{target}×",
                    "met",
                    ours.megabytes,
                    "",
                )


def _commands(sheet):
    sheet.table("Command, the best of three", *COMPARISON)
    if sheet.wants("algorithms"):
        ours, old = (_best(["algorithms"], root) for root in (ROOT, first_release.unpacked()))
        sheet.row("`rsbench algorithms`", *comparison(ours, old, COMMANDS_RATIO))
    if sheet.wants("run again"):
        ours, old = (
            _best(["run", "configs/msds_wine.yaml", "--out", scratch(f"again-{root.name}")], root)
            for root in (ROOT, first_release.unpacked())
        )
        sheet.row("`rsbench run configs/msds_wine.yaml`, finished", *comparison(ours, old, COMMANDS_RATIO))


def _best(arguments, root):
    """A first call, which is not timed, does the work."""
    _, *later = (measure_command([*RSBENCH, *arguments], CORES, root) for _ in range(4))
    return min(later, key=lambda measured: measured.seconds)


def _first_run(sheet):
    if sheet.wants("first run", "qsar"):
        cold, warm = (
            _with_new_kernels("run configs/msds_qsar.yaml", "qsar", out) for out in ("cold", "warm")
        )
        sheet.table("Command", "First use (s)", "Warm (s)", "Slowdown", "Target", "Verdict")
        sheet.row("`rsbench run configs/msds_qsar.yaml`", *_slowdown(cold, warm))


def _reproduction(sheet):
    ours = _with_new_kernels("reproduce", "ours", "ours")
    old = _with_new_kernels("reproduce", "old", "old", first_release.unpacked())
    sheet.table("Command, on first use", "Ours (s)", "1.0.0 (s)", "Slowdown", "Target", "Verdict")
    sheet.row("`rsbench reproduce`", *_slowdown(ours, old))


def _with_new_kernels(command, kernels, out, root=ROOT):
    """The kernels' cache is a scratch folder of this name, as empty at first as after an install."""
    arguments = [*RSBENCH, *command.split(), "--out", scratch(f"results-{out}")]
    return measure_command(arguments, CORES, root, NUMBA_CACHE_DIR=str(scratch(f"kernels-{kernels}")))


def _slowdown(ours, rival):
    ratio = ours.seconds / rival.seconds
    return (
        ours.seconds,
        rival.seconds,
        f"{figure(ratio)}×",
        f"{MOST_SLOWDOWN}×",
        verdict(ratio <= MOST_SLOWDOWN),
    )
