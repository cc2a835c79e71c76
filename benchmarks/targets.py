"""The speed targets: each reducer beside a peer or dense NumPy, every measurement in a fresh process."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from benchmarks import answers
from benchmarks.measuring import THREADS, Job, measure
from benchmarks.rivals import peers
from benchmarks.sheet import COMPARISON, comparison
from benchmarks.tables import Table, drawn_costs
from rsbench.experiment.config.ranges import expand

SLOW_RIVAL_SECONDS = 5


@dataclass(frozen=True)
class Target:
    """`rival` is a peer or a module of `rivals`, and fits `every` so many points. Only we get `options`."""

    reducer: str
    rival: str
    ratio: int
    tables: list[Table]
    grid: list[dict] = field(default_factory=lambda: [{}])
    options: dict = field(default_factory=dict)
    check: Callable = answers.same_selections
    rival_shares_work: bool = False
    every: int = 1

    @property
    def work(self):
        return f"{self.reducer}, {len(self.grid)} points" if len(self.grid) > 1 else self.reducer


DELTAS = [{"delta": delta} for delta in expand("-4:0:0.5")]
RADII = [{"radius": radius} for radius in expand("0.02:0.2:0.02")]
K_AND_EPSILON = [{"k": k, "epsilon": e} for k in expand("0.1:0.9:0.1") for e in expand("0:0.05:0.005")]
FOR_FSIAR = [Table("synthetic", 1500, 30), Table("spambase", 1500, 30)]
FOR_NEIGHBORHOOD = [Table("synthetic", 2000, 21), Table("waveform", 2000), Table("cardiotocography", 2000)]

TARGETS = [
    Target(
        "fuzzy_quickreduct",
        "fuzzy-rough-learn",
        20,
        [Table("wdbc"), Table("qsar")],
        options={"tnorm": "lukasiewicz", "sd": "population"},
    ),
    Target(
        "entropy_reduct",
        "scikit-rough",
        10,
        [Table("letter"), Table("synthetic", 100_000, 50, levels=8)],
        options={"scales": {"bins": 16, "count": 1}},  # a bin for each value, as the peer sees them
        check=answers.valid_and_as_small,
    ),
    Target(
        "msds",
        "partitions",
        10,
        [Table("synthetic", 100_000, 50), Table("letter")],
        DELTAS,
        options={"lambda": 1.5},
        rival_shares_work=True,
    ),
    Target("fsiar", "fuzzy", 100, FOR_FSIAR),
    Target("fsiar", "fuzzy", 500, FOR_FSIAR[:1], K_AND_EPSILON),
    Target("fsiar", "fuzzy", 500, FOR_FSIAR[1:], K_AND_EPSILON, every=10),
    Target("neighborhood", "neighborhoods", 100, FOR_NEIGHBORHOOD),
    Target("neighborhood", "neighborhoods", 100, FOR_NEIGHBORHOOD, RADII),
]


def run(sheet):
    sheet.say(
        "Kernels are warm, and a short fit is the best of several. A rival fits each point of a grid in "
        f"turn; that of msds bins the table once. A rival of over {SLOW_RIVAL_SECONDS} s is timed once, with "
        "all threads, and is marked †. Memory is the sampled peak of the whole process, libraries included."
    )
    sheet.table("Work", "Table", "Rival", "Threads", "Answer", *COMPARISON)
    for target in TARGETS:
        for table in target.tables:
            if sheet.wants(target.work, table.name) and not (
                sheet.quick and target.rival in peers.REQUIREMENTS
            ):
                _compare(sheet, target, sheet.sized(table))


def _compare(sheet, target, table):
    costs = {"costs": drawn_costs(table.shape()[1])} if target.reducer == "msds" else {}
    grid = [point | costs for point in target.grid]
    if target.rival in peers.REQUIREMENTS:
        label, module, python = target.rival, "peers", peers.interpreter(target.rival)
    else:
        label, module, python = "NumPy", target.rival, sys.executable
    own = Job.ours(target.reducer, table, [point | target.options for point in grid])
    function = f"benchmarks.rivals.{module}:{target.reducer}{'_grid' * target.rival_shares_work}"
    other = Job(function, table, grid[:: target.every], target.rival_shares_work)
    with_all = measure(other, THREADS[-1], python)
    slow = with_all.seconds > SLOW_RIVAL_SECONDS
    label += " †" * slow + f", scaled from {len(other.grid)} points" * (target.every > 1)
    for threads in THREADS:
        rival = with_all if slow or threads == THREADS[-1] else measure(other, threads, python)
        rival = replace(rival, seconds=rival.seconds * len(grid) / len(other.grid))
        ours = measure(own, threads)
        agreement = target.check(table, ours.answer[:: target.every], rival.answer)
        answer = sheet.checked(f"{target.work} on {table.name}", *agreement)
        sheet.row(target.work, table, label, threads, answer, *comparison(ours, rival, target.ratio))
