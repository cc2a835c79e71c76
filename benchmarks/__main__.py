"""Times rsbench beside its rivals. A wrong answer makes the command fail; a missed target does not."""

import argparse
import sys
from pathlib import Path

from benchmarks import advice, corners, forest, reading, reducers, runs, savings, scale, targets
from benchmarks.measuring import ROOT
from benchmarks.sheet import Sheet

SUITES = {
    "corners": corners,
    "targets": targets,
    "runs": runs,
    "reducers": reducers,
    "scale": scale,
    "savings": savings,
    "reading": reading,
    "forest": forest,
    "advice": advice,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; by default all")
    parser.add_argument("--match", default="", metavar="TEXT", help="only cases whose work or set has TEXT")
    parser.add_argument(
        "--quick", action="store_true", help="tiny tables and no peers: a check, not a result"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "bench", help="where tables are saved")
    options = parser.parse_args()
    if unknown := [name for name in options.suites if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}; choose from {', '.join(SUITES)}")
    sys.stdout.reconfigure(encoding="utf-8")
    options.out.mkdir(parents=True, exist_ok=True)
    wrong = []
    for name in options.suites or SUITES:
        stem = f"{name}_trial" if options.quick or options.match else name
        with Sheet(options.out / f"{stem}.md", options.quick, options.match) as sheet:
            SUITES[name].run(sheet)
        wrong += sheet.wrong
    if wrong:
        raise SystemExit(f"The answers differ: {'; '.join(dict.fromkeys(wrong))}")


if __name__ == "__main__":
    main()
