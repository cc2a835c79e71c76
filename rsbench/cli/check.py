from pathlib import Path
from typing import Annotated

import typer

from rsbench.cli.options import Plugins, Settings, load_plugins
from rsbench.errors import InputError


def check(
    subjects: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE_OR_NAME]...", help="A plug-in, or an algorithm's name."),
    ] = None,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Run the reducers' contract tests on your algorithm."""
    from rsbench.cli import output
    from rsbench.experiment.config.document import parse_setting
    from rsbench.reducers.contract import check_reducer
    from rsbench.reducers.registry import make_reducer

    files = [Path(subject) for subject in subjects or () if subject.endswith(".py")]
    loaded = load_plugins([*(plugins or ()), *files])
    names = [subject for subject in subjects or () if not subject.endswith(".py")] or loaded
    if not names and (files or plugins):
        raise InputError("the file defines no algorithm; a classifier or a metric is checked by running it")
    if not names:
        raise InputError("name what to check, as in: rsbench check my_algorithm.py")
    parameters, failed = dict(map(parse_setting, settings or ())), False
    reducers, refusals = [], []
    for name in names:
        try:
            reducers.append(make_reducer(name, **parameters))
        except InputError as refusal:
            refusals.append(refusal)
    # A file's helper functions may look like algorithms, and only a name says which one is meant.
    if refusals and (not reducers or names is not loaded):
        raise refusals[0]
    output.status(*(f"Not checked: {refusal}" for refusal in refusals))
    for reducer in reducers:
        output.say(reducer.name)
        faults = {""}  # one cause often fails every check
        for finding in check_reducer(reducer):
            mark = "ok" if not finding.fault else "note" if finding.convention else "FAIL"
            line = f"  {mark:4}  {finding.check}"
            output.say(line if finding.fault in faults else f"{line}: {finding.fault}")
            faults.add(finding.fault)
            failed |= mark == "FAIL"
    if failed:
        raise typer.Exit(1)
