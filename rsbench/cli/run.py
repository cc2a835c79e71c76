from typing import TYPE_CHECKING, Annotated

import typer

from rsbench.cli.options import ConfigPath, Fresh, Jobs, Out, Plugins, Scheduler, Settings, load_plugins

if TYPE_CHECKING:
    from rsbench.experiment.config.loading import ConfigFile
    from rsbench.experiment.planning.plan import Plan


def run(
    config: ConfigPath,
    out: Out = None,
    jobs: Jobs = None,
    settings: Settings = None,
    plugins: Plugins = None,
    scheduler: Scheduler = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the config and count the work.")] = False,
    fresh: Fresh = False,
) -> None:
    """Run the experiment that a config describes.

    Finished work is stored as it arrives: the same command resumes a run that was stopped.
    """
    from rsbench.experiment.config.loading import load_config

    load_plugins(plugins)
    plan = planned(load_config(config, settings or ()))
    if dry_run:
        _show_plan(plan)
    else:
        execute(plan, out, jobs, scheduler, fresh)


def planned(file: "ConfigFile", folds: bool = True) -> "Plan":
    from rsbench.cli import output
    from rsbench.experiment.planning.plan import make_plan

    with output.progress_bar() as progress:
        plan = make_plan(file, progress)
    output.announce(plan, folds)
    return plan


def execute(
    plan: "Plan", out: Out, jobs: Jobs, scheduler: Scheduler, fresh: bool, files: dict[str, str] | None = None
) -> None:
    from rsbench.cli import output
    from rsbench.execution.backends import backend_for
    from rsbench.workflow import RESULTS, carry_out

    with output.progress_bar() as progress, backend_for(jobs, scheduler) as backend:
        outcome = carry_out(plan, out or RESULTS / plan.name, backend, progress, fresh=fresh, files=files)
    output.conclude(*outcome)


def _show_plan(plan: "Plan") -> None:
    from rsbench.cli import output
    from rsbench.report import Table

    repeats = plan.config.validation.repeats
    rows = [
        (protocol, dataset.name, algorithm.label, algorithm.n_points, dataset.n_folds * repeats)
        for protocol in plan.config.validation.protocol
        for dataset, algorithm in plan.pairings(protocol)
    ]
    amounts = ", ".join(f"{count:,} {what}" for what, count in plan.amounts().items() if count)
    header = ["Protocol", "Data set", "Algorithm", "Grid points", "Folds"]
    note = f"With {', '.join(plan.judges)}, that makes {amounts}. Nothing was run."
    output.show([Table("plan", f"The plan of {plan.name}", [header], rows, stubs=3, notes=[note])])
