from pathlib import Path
from typing import Annotated, Literal

import typer


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    language: Annotated[Literal["en", "zh"] | None, typer.Option(help="By default that of the run.")] = None,
) -> None:
    """Write tables and figures again from stored results."""
    from rsbench.cli import output
    from rsbench.papers.reproduction import report_again
    from rsbench.report import Options
    from rsbench.results.folder import PAGE

    written = report_again(folder, Options(language=language))  # type: ignore[arg-type, unused-ignore]
    output.show(written.main_tables)
    output.say(*written.verdicts)
    output.status(f"Every table and figure is in {folder / PAGE}")
