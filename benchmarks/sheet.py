"""A suite's results as Markdown, printed and saved line by line."""

import platform
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from llvmlite.binding import get_host_cpu_name

from benchmarks.measuring import CORES
from benchmarks.tables import is_local
from rsbench.digests import versions

COMPARISON = ["Ours (s)", "Rival (s)", "Ratio", "Target", "Verdict", "Ours (MB)", "Rival (MB)"]


@dataclass
class Sheet:
    """Also decides which cases run: those whose name contains `match`, on sets that are local."""

    path: Path
    quick: bool
    match: str
    wrong: list[str] = field(default_factory=list)
    _header: str = ""
    _absent: set[str] = field(default_factory=set)

    def __enter__(self):
        self.path.write_text("", encoding="utf-8")
        memory = psutil.virtual_memory().total / 1e9
        machine = f"{platform.system()} on {platform.machine()} ({get_host_cpu_name()})"
        software = ", ".join(f"{name} {version}" for name, version in versions().items())
        self._write(f"# {self.path.stem}\n\n{machine}, {CORES} cores, {memory:.0f} GB; {software}.")
        return self

    def __exit__(self, *_):
        if self._absent:
            self.say(f"Skipped, since there is no local copy: {', '.join(sorted(self._absent))}.")
        print()

    def wants(self, case, dataset="synthetic"):
        if self.match not in f"{case} {dataset}":
            return False
        if not is_local(dataset):
            self._absent.add(dataset)
        return dataset not in self._absent

    def sized(self, table):
        return table.shrunk() if self.quick else table

    def checked(self, case, right, remark="same"):
        """The cell that tells whether two sides agree. A disagreement makes the command fail."""
        if not right:
            self.wrong.append(case)
        return remark if right else "**WRONG**"

    def say(self, text):
        self._write(f"\n{text}")

    def table(self, *columns):
        """Its header is written with its first row."""
        self._header = f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}\n"

    def row(self, *cells):
        self._write(f"{self._header}| {' | '.join(map(figure, cells))} |")
        self._header = ""

    def _write(self, text):
        print(text, flush=True)
        with self.path.open("a", encoding="utf-8") as file:
            print(text, file=file)


def figure(value):
    if isinstance(value, float):
        return f"{value:.3g}" if value < 99.5 else f"{value:,.0f}"
    return str(value)


def verdict(met):
    return "met" if met else "**missed**"


def comparison(ours, rival, target=None):
    """The cells under `COMPARISON`."""
    ratio = rival.seconds / ours.seconds
    judged = [f"{target}×", verdict(ratio >= target)] if target else ["", ""]
    return [ours.seconds, rival.seconds, f"{figure(ratio)}×", *judged, ours.megabytes, rival.megabytes]
