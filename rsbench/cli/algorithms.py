import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path
from shutil import get_terminal_size
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

import typer

from rsbench.cli.options import Plugins, load_plugins
from rsbench.errors import InputError
from rsbench.reducers import BUILT_IN, FAMILIES

if TYPE_CHECKING:
    from rsbench.reducers.base import Reducer


def algorithms(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Describe these in full.")
    ] = None,
    plugins: Plugins = None,
) -> None:
    """List the reducers by family, or describe some in full."""
    if names:
        load_plugins(plugins)
        _describe(names)
        return
    own = _own_summaries(plugins) if plugins or entry_points(group="rsbench.reducers") else {}
    for family in FAMILIES:
        _list(_first_line(family.__doc__), {name: _summary(family, name) for name in family.MEMBERS})
    _list("Your own.", own)
    typer.echo("rsbench algorithms NAME gives a reducer's parameters, usual grid and source.")


def _list(title: str, summaries: dict[str, str]) -> None:
    if not summaries:
        return
    typer.secho(title.removesuffix("."), bold=True)
    name_width, columns = max(map(len, summaries)), get_terminal_size().columns
    for name, summary in summaries.items():
        line = f"  {name:{name_width}}  {summary}".rstrip()
        if sys.stdout.isatty() and len(line) > columns:
            line = line[: columns - 4].rpartition(" ")[0] + " ..."
        typer.echo(line)
    typer.echo()


def _summary(family: ModuleType, name: str) -> str:
    """Read from the source, since importing a reducer loads scikit-learn and numba, which takes seconds."""
    module, _, class_name = family.MEMBERS[name].partition(":")
    return _first_line(_class_docstrings(family, module)[class_name])


@cache
def _class_docstrings(family: ModuleType, module: str) -> dict[str, str | None]:
    tree = ast.parse(files(family).joinpath(module.replace(".", "/") + ".py").read_bytes())
    return {node.name: ast.get_docstring(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _own_summaries(plugins: list[Path] | None) -> dict[str, str]:
    from rsbench.cli import output
    from rsbench.reducers.registry import reducer_class, reducer_names

    load_plugins(plugins)
    summaries = {}
    for name in reducer_names():
        if name in BUILT_IN:
            continue
        try:
            summaries[name] = _first_line(reducer_class(name).__doc__)
        except InputError as error:
            output.status(str(error))  # one broken package does not hide the rest
    return summaries


def _first_line(docstring: str | None) -> str:
    return (docstring or "").strip().partition("\n")[0]


def _describe(names: list[str]) -> None:
    from rsbench.cli import output
    from rsbench.reducers.registry import reducer_class

    width = min(output.stdout.width, 110)
    for name, cls in {name: reducer_class(name) for name in names}.items():
        output.stdout.print(name, style="bold")
        output.say(*_description(cls, width), *_wrapped(_facts(cls), width), "")


def _description(cls: "type[Reducer]", width: int) -> Iterator[str]:
    for paragraph in filter(None, inspect.cleandoc(cls.__doc__ or "").split("\n\n")):
        if "---" in paragraph or ">>>" in paragraph:
            yield from _wrapped(paragraph.splitlines(), width)
        else:
            yield from textwrap.wrap(paragraph, width, initial_indent="  ", subsequent_indent="  ")
        yield ""


def _facts(cls: "type[Reducer]") -> list[str]:
    from rsbench.reducers.base import OF_THE_TABLE
    from rsbench.reducers.ranking import Ranking

    defaults = cls().get_params(deep=False)
    parameters = [
        _with_default(key, defaults[key]) for key in cls.parameter_types() if key not in OF_THE_TABLE
    ]
    traits = {
        "a ranking": issubclass(cls, Ranking),
        "unsupervised": not cls.supervised,
        "weighs costs": cls.cost_sensitive,
        "takes gaps as they are": cls.takes_gaps,
        "depends on the order of the classes": cls.ordered_classes,
    }
    facts = {
        "Kind": ", ".join(trait for trait, holds in traits.items() if holds),
        "Parameters": ", ".join(parameters),
        "Usual grid": ", ".join(f"{key}: {values}" for key, values in cls.usual_grid.items()),
        "Stands in for": cls.stands_in_for,
        "Source": cls.source,
        "Departure": cls.departure,
    }
    return [f"{title}: {text}" for title, text in facts.items() if text]


def _with_default(key: str, default: object) -> str:
    name = key.removesuffix("_")
    if isinstance(default, float):
        return f"{name}={default:g}"
    return f"{name}={default}" if isinstance(default, int | str) else name


def _wrapped(lines: list[str], width: int) -> Iterator[str]:
    for line in lines:
        yield from textwrap.wrap(line, width, initial_indent="  ", subsequent_indent="    ")
