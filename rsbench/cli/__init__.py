"""Parses and prints. Each command imports what it needs when it runs, so that --help is instant."""

import re
import sys
import textwrap
from shutil import get_terminal_size
from typing import Annotated

import typer

import rsbench
from rsbench.cli import (
    algorithms,
    check,
    compare,
    datasets,
    folds,
    init,
    predict,
    reduce,
    report,
    reproduce,
    rules,
    run,
    sweep,
)
from rsbench.errors import InputError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in (
    run.run,
    sweep.sweep,
    compare.compare,
    reproduce.reproduce,
    reduce.reduce,
    rules.rules,
    predict.predict,
    report.report,
    datasets.datasets,
    algorithms.algorithms,
    init.init,
    check.check,
    folds.folds,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rsbench {rsbench.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Experiments in rough-set attribute reduction. Try: rsbench run configs/msds_wine.yaml"""


def main(arguments: list[str] | None = None) -> None:
    """Exit 0 for success, 2 for a bad call or input, and 1 for a run with failures."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        # Windows would otherwise expand a glob that is meant as one argument.
        app(arguments, prog_name="rsbench", windows_expand_args=False)
    except InputError as error:
        has_config = (arguments or sys.argv[1:])[0] in ("run", "folds")
        _fail(str(error) if has_config else _in_options(str(error)), 2)
    except OSError as error:
        is_bad_path = isinstance(
            error, FileExistsError | FileNotFoundError | NotADirectoryError | PermissionError
        )
        _fail(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), 2 if is_bad_path else 1
        )
    except MemoryError:
        _fail("out of memory; try fewer --jobs, or a smaller table", 1)


def _in_options(message: str) -> str:
    """A reader's hint, such as `drop_rows: [7]`, as it is typed where there is no config."""

    def option(hint: re.Match[str]) -> str:
        value = hint[2] if "'" in hint[2] else hint[2].strip("[]").replace(", ", ",")
        setting = f"{hint[1]}={value}"
        return f"`--set {setting}`" if re.fullmatch(r"[\w=,.-]+", setting) else f'`--set "{setting}"`'

    return re.sub(r"`([a-z_]+): ([^`]*)`", option, message)


def _fail(message: str, code: int) -> None:
    line = "error: " + "".join(c if c.isprintable() else " " for c in message)
    if sys.stderr.isatty():
        line = textwrap.fill(
            line, get_terminal_size().columns, break_long_words=False, break_on_hyphens=False
        )
    print(line, file=sys.stderr)
    sys.exit(code)
