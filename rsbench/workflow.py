"""A whole experiment: config, plan, run and report."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rsbench.execution.backends import backend_for
from rsbench.execution.tasks import Backend
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import Plan, make_plan
from rsbench.experiment.runner import run_plan
from rsbench.progress import Progress, silent
from rsbench.report import Report, build_report, write_report
from rsbench.report.display import check_names
from rsbench.report.writing import REPORT_FILES
from rsbench.results.folder import PAGE, locked
from rsbench.results.reading import Results

RESULTS = Path("results")


def run(
    config: str | Path | Mapping[str, Any],
    *,
    out: str | Path | None = None,
    settings: Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Results:
    """Run an experiment and write its results folder, as `rsbench run` does.

    Parameters
    ----------
    config : a YAML file, or a mapping with the same keys.
    out : the results folder; by default `results/<config name>`.
    settings : overrides of the config, each as KEY=VALUE.
    jobs : how many cores to use; by default all.
    scheduler : the address of a Dask scheduler, to compute there instead.
    fresh : forget the folder's stored work first.
    """
    plan = make_plan(load_config(config, settings))
    with backend_for(jobs, scheduler) as backend:
        return carry_out(plan, Path(out or RESULTS / plan.name), backend, fresh=fresh)[0]


def carry_out(
    plan: Plan,
    out: Path,
    backend: Backend,
    progress: Progress = silent,
    *,
    fresh: bool = False,
    reporter: Callable[[Results], Report] = build_report,
    files: Mapping[str, str] | None = None,
) -> tuple[Results, Report]:
    """`files` are further texts to keep in the folder, by name."""
    check_names(plan.config.report.names, [plan.names, [a.label for a in plan.algorithms], plan.judges])
    with locked(out) as folder, _resumable(out):
        folder.check_free([*REPORT_FILES, *(files or ())])
        for name, text in (files or {}).items():
            folder.write(name, text)
        results = run_plan(plan, folder, backend, progress, fresh)
        progress("Reporting", 0, None)
        report = reporter(results)
        # A run that changes any result takes the old page away, and the page is written last.
        if not (out / PAGE).exists():
            write_report(report, folder)
        progress("Reporting", 1, 1)
    return results, report


@contextmanager
def _resumable(out: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, OSError, MemoryError):
        logging.getLogger(__name__).warning("Finished work is kept in %s: the same command resumes.", out)
        raise
