import io
import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rsbench.cli.options import Drop, Jobs, Nominal, Plugins, PriceList, Settings, Target, load_plugins, roles
from rsbench.cli.run import planned
from rsbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from rsbench.experiment.planning.plan import Plan
    from rsbench.experiment.whole_reduct import Reduction


def reduce(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A table, a public set's name, or a config of one table.")
    ],
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default msds, or min_cost with --costs.")
    ] = None,
    target: Target = None,
    drop: Drop = None,
    nominal: Nominal = None,
    costs: PriceList = None,
    budget: Annotated[
        float | None, typer.Option(metavar="COST", help="The most that msds may spend.")
    ] = None,
    settings: Settings = None,
    plugins: Plugins = None,
    destination: Annotated[
        Path | None,
        typer.Option("--output", metavar="FILE", help="Write the reduced table, as .csv or .xlsx."),
    ] = None,
    no_accuracy: Annotated[bool, typer.Option("--no-accuracy", help="Skip the held-out accuracy.")] = False,
    jobs: Jobs = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find one reduct of one table, and say what it saves and loses."""
    from rsbench.cli import output
    from rsbench.execution.backends import backend_for
    from rsbench.experiment.config.loading import load_config
    from rsbench.experiment.whole_reduct import held_out
    from rsbench.report.reduction import accuracy_table, reduction_facts, reduction_tables

    if destination and (destination.exists() or destination.suffix.lower() not in (".csv", ".xlsx")):
        raise InputError(f"--output {destination}: name a .csv or .xlsx file that does not exist yet")
    load_plugins(plugins)
    columns, overrides = roles(target, drop, nominal), [f"budget={budget}"] * (budget is not None)
    config: str | dict[str, Any] = file
    if Path(file).suffix.lower() in (".yaml", ".yml"):
        if columns or costs:
            raise InputError(f"{file} is a config, so give the columns and the costs in it, or with --set")
        overrides[:0] = [f"algorithms={algorithm}"] * bool(algorithm)
    else:
        config = {
            "datasets": [{"path": file, "stack": True, **columns}],
            "algorithms": [algorithm or ("min_cost" if costs and budget is None else "msds")],
            **({"costs": {"prices": str(costs)}} if costs else {}),
        }
    plan = planned(load_config(config, [*overrides, *(settings or ())]), folds=not no_accuracy)
    reduction, accuracy = _searched(plan, jobs), None
    # The accuracy takes ten times as long, so the reduct does not wait for it.
    if not as_json:
        output.show(reduction_tables(reduction))
    if destination:
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(_encoded(reduction.reduced_table(), destination.suffix.lower()))
        output.status(f"The reduced table is in {destination}")
    if not no_accuracy:
        with output.progress_bar() as progress, backend_for(jobs, None) as backend:
            accuracy = held_out(plan, backend, progress)
    if as_json:
        print(json.dumps(reduction_facts(reduction, accuracy)))
    elif accuracy:
        output.show([accuracy_table(reduction, accuracy)])
    if accuracy and (accuracy.summary["status"] != "ok").any():
        raise typer.Exit(1)


def _searched(plan: "Plan", jobs: int | None) -> "Reduction":
    from rsbench.cli import output
    from rsbench.experiment.whole_reduct import Reduction
    from rsbench.kernels.threads import limited_threads, watched

    with (
        output.progress_bar() as progress,
        watched(lambda done, total: progress("Searching", done, total)),
        limited_threads(jobs) if jobs else nullcontext(),
    ):
        progress("Searching", 0, None)
        return Reduction.of(plan)


def _encoded(table: "pd.DataFrame", suffix: str) -> bytes:
    from rsbench.results.folder import to_csv

    if suffix == ".csv":
        return to_csv(table)
    if len(table) >= 2**20 or table.shape[1] > 2**14:
        raise InputError("the reduced table is too large for Excel; name a .csv file")
    as_typed = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    table.to_excel(content := io.BytesIO(), index=False, engine="xlsxwriter", engine_kwargs=as_typed)
    return content.getvalue()
