from pathlib import Path
from typing import Annotated, Literal

import typer

from rsbench.cli.options import Plugins, listed, load_plugins

Style = Literal["plain", "ieee", "elsevier", "springer"]


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    style: Annotated[
        Style | None, typer.Option(help="The publisher's widths, fonts and panel letters.")
    ] = None,
    sd: Annotated[
        Literal["folds", "repeats"] | None, typer.Option(help="What the standard deviation is taken over.")
    ] = None,
    alpha: Annotated[float | None, typer.Option(metavar="LEVEL", help="The level of the tests.")] = None,
    metrics: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Further metrics to derive, as auc,mcc.")
    ] = None,
    tables: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES", help="What the Word file and tables.tex hold, as accuracy,time or all."
        ),
    ] = None,
    language: Annotated[Literal["en", "zh"] | None, typer.Option(help="The report's language.")] = None,
    plugins: Plugins = None,
) -> None:
    """Write tables and figures again from stored results.

    An option that is not given is taken from the run's config.
    """
    from rsbench.cli import output
    from rsbench.errors import InputError
    from rsbench.league.place import comparison_again
    from rsbench.papers.reproduction import report_again
    from rsbench.report import Options

    if alpha is not None and not 0 < alpha < 1:
        raise InputError(f"--alpha is {alpha:g}; give a level between 0 and 1, such as 0.05")
    load_plugins(plugins)
    options = Options(language, style, sd, alpha, tuple(listed(tables)), tuple(listed(metrics)))
    output.present(comparison_again(folder, options) or report_again(folder, options), folder)
