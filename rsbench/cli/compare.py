from pathlib import Path
from typing import Annotated

import typer

from rsbench.cli.options import Fresh, Jobs, Out, Scheduler, listed, load_plugins


def compare(
    plugin: Annotated[Path, typer.Argument(metavar="FILE", help="A Python file with your algorithm.")],
    out: Out = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Only these reducers, as mrmr,fsiar.")
    ] = None,
    datasets: Annotated[
        list[str] | None, typer.Option("--dataset", metavar="NAMES", help="Only these sets, as wine,sonar.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A parameter of your algorithm, or its grid."),
    ] = None,
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which algorithm, if the file has several.")
    ] = None,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Run the rivals here too, instead of using shipped results.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
) -> None:
    """Place your algorithm in the league of the built-in reducers.

    Only yours is run, on the league's folds. The others' results ship with rsbench.
    """
    from rsbench.cli import output
    from rsbench.execution.backends import backend_for
    from rsbench.league import comparing
    from rsbench.league.guest import chosen_algorithm
    from rsbench.league.stored import League
    from rsbench.workflow import RESULTS

    name = chosen_algorithm(load_plugins([plugin]), algorithm, plugin)
    plan = comparing.comparison_plan(name, settings or (), listed(against), listed(datasets))
    league = None if recompute else League.read()
    with output.progress_bar() as progress, backend_for(jobs, scheduler) as backend:
        folder = out or RESULTS / f"compare_{plugin.stem}"
        outcome = comparing.compare(plan, league, folder, backend, progress, fresh=fresh)
    output.conclude(*outcome)
