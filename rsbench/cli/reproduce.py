from pathlib import Path
from typing import Annotated

import typer

from rsbench.cli.options import Fresh, Jobs, Plugins, Scheduler, load_plugins


def reproduce(
    papers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PAPER]...",
            help="A paper's folder, or a shipped paper: msds, fsiar, granularity. By default these three.",
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path(
        "results/reproduction"
    ),
    datasets: Annotated[
        list[str] | None, typer.Option("--dataset", metavar="NAME", help="Only this set; repeatable.")
    ] = None,
    plugins: Plugins = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
) -> None:
    """Reproduce papers' tables and test their claims.

    A paper is a folder with config.yaml and printed.csv; rsbench init --paper starts one.
    """
    from rsbench.cli import output
    from rsbench.execution.backends import backend_for
    from rsbench.papers.planning import chosen_papers
    from rsbench.papers.reproduction import reproduce_paper, summarise
    from rsbench.results.folder import PAGE

    load_plugins(plugins)
    chosen = chosen_papers(papers or [], datasets or [])
    finished = []
    with backend_for(jobs, scheduler) as backend:
        for each in chosen:
            output.status(f"Reproducing {each.paper.key}")
            with output.progress_bar() as progress:
                finished.append(reproduce_paper(each, out, backend, progress, fresh))
    summarise(out, finished)
    every = [pages.findings for pages in finished]
    for findings in every:
        output.say(*findings.lines(), "")
    output.status(f"The evidence, and every table and figure, is linked from {out / PAGE}")
    sets = [facts for findings in every for facts in findings.review.run.datasets.values()]
    if missing := {facts["name"]: facts["reason"] for facts in sets if facts["status"] != "ok"}:
        output.say(f"These sets could not be had, and their rows are marked: {', '.join(missing)}")
        output.say(*(f"- {reason}" for reason in missing.values()))
    if any(findings.failures for findings in every):
        raise typer.Exit(1)
