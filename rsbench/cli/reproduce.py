from pathlib import Path
from typing import Annotated

import typer

from rsbench.cli.options import Fresh, Jobs, Scheduler


def reproduce(
    papers: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PAPER]...", help="msds, fsiar or granularity; by default all."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path(
        "results/reproduction"
    ),
    datasets: Annotated[
        list[str] | None, typer.Option("--dataset", metavar="NAME", help="Only this set; repeatable.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
) -> None:
    """Reproduce the papers' tables and test their claims."""
    from rsbench.cli import output
    from rsbench.execution.backends import backend_for
    from rsbench.papers.reproduction import chosen_papers, reproduce_paper, summarise
    from rsbench.results.folder import PAGE

    chosen = chosen_papers(papers or [], datasets or [])
    missing: dict[str, str] = {}
    failures = 0
    with backend_for(jobs, scheduler) as backend:
        for paper, file in chosen:
            output.status(f"Reproducing {paper.key}")
            with output.progress_bar() as progress:
                results, report = reproduce_paper(paper, file, out, backend, progress, fresh)
            output.show(report.main_tables)
            missing |= {d["name"]: d["reason"] for d in results.manifest["datasets"] if d["status"] != "ok"}
            failures += results.manifest["failures"]
    summary = summarise(out)
    output.show(summary.main_tables)
    output.say(*summary.verdicts)
    output.status(f"Every table and figure is linked from {out / PAGE}")
    if missing:
        output.say("", f"These sets could not be had, and their rows are marked: {', '.join(missing)}")
        output.say(*(f"- {reason}" for reason in missing.values()))
    if failures:
        raise typer.Exit(1)
