"""Reading a CSV file into a typed data set, beside `pandas.read_csv`, which only parses it."""

import json
import sys
from dataclasses import dataclass, replace
from math import isclose, log

import numpy as np

from benchmarks.measuring import measure_command
from benchmarks.sheet import figure, verdict
from benchmarks.tables import scratch

# Linear growth is allowed some room, since a large table no longer fits the caches.
MOST_MEGABYTES, LINEAR = 500, 1.2


@dataclass(frozen=True)
class File:
    """A generated table of `numbers`, `counts` or `words`, with a share of `gaps`, and a class."""

    cells: str
    rows: int
    columns: int
    gaps: float = 0

    def __str__(self):
        gaps = f", {self.gaps:.0%} gaps" if self.gaps else ""
        return f"{self.rows:,} × {self.columns:,} {self.cells}{gaps}"

    def write(self):
        random, shape = np.random.default_rng(0), (self.rows, self.columns)
        spellings = {
            "numbers": [f"{value:.3f}" for value in random.normal(size=5000)],
            "counts": [str(value) for value in range(50)],
            "words": [f"v{value}" for value in range(min(500, self.rows // 10))],
        }
        cells = random.choice(np.array(spellings[self.cells], dtype=object), shape)
        cells[random.random(shape) < self.gaps] = ""
        path = scratch("reading.csv")
        with path.open("w", encoding="utf-8") as file:
            print(*(f"a{i}" for i in range(self.columns)), "class", sep=",", file=file)
            for row, label in zip(cells.tolist(), random.choice(["ill", "well"], self.rows), strict=True):
                print(",".join(row), label, sep=",", file=file)
        return path


NARROWER, WIDE = File("numbers", 100, 12_500), File("numbers", 100, 50_000)
FILES = [
    NARROWER,
    WIDE,
    replace(WIDE, gaps=0.3),
    replace(WIDE, cells="counts"),
    File("words", 100, 5000),
    File("numbers", 500_000, 20),
    File("numbers", 100_000, 40, gaps=0.7),
    File("words", 200_000, 20),
]


def run(sheet):
    compare(sheet, FILES)


def compare(sheet, files):
    if not (files := [file for file in files if sheet.wants(f"read {file}")]):
        return
    sheet.say(
        "Processor time of one reading in a fresh process, after the imports; memory is that process's peak. "
        "rsbench also finds the encoding, header, types, class and IDs. The ratio is pandas' time over ours."
    )
    columns = "Ours (s)", "pandas (s)", "Ratio", "Ours (MB)", "pandas (MB)", "Target", "Verdict"
    sheet.table("File", "Answer", *columns)
    seconds = {file: _compare(sheet, file) for file in files}
    if NARROWER in seconds and WIDE in seconds and not sheet.quick:
        growth = log(seconds[WIDE] / seconds[NARROWER], WIDE.columns / NARROWER.columns)
        met = verdict(growth <= LINEAR)
        sheet.say(f"Time grows as the columns to the power {growth:.2f}; target {LINEAR}, {met}.")


def _compare(sheet, file):
    sized = replace(file, rows=100, columns=min(file.columns, 30)) if sheet.quick else file
    path = sized.write()
    ours, rival = (_measure(reader, path) for reader in ("rsbench", "pandas"))
    same = ours.answer["facts"] == rival.answer["facts"] and isclose(ours.answer["sum"], rival.answer["sum"])
    ratio = rival.seconds / ours.seconds
    judged = ["", ""]
    if file == WIDE:
        judged = [f"1×, {MOST_MEGABYTES} MB", verdict(ratio >= 1 and ours.megabytes <= MOST_MEGABYTES)]
    figures = ours.seconds, rival.seconds, f"{figure(ratio)}×", ours.megabytes, rival.megabytes
    sheet.row(sized, sheet.checked(f"read {file}", same), *figures, *judged)
    return ours.seconds


def _measure(reader, path):
    measured = measure_command([sys.executable, "-m", "benchmarks.reading_worker", reader, path], 1)
    answer = json.loads(measured.answer)
    return replace(measured, seconds=answer["seconds"], answer=answer)
