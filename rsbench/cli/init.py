from pathlib import Path
from typing import Annotated

import typer

from rsbench.errors import InputError, suggestion
from rsbench.shipped import EXAMPLES

# Each example's files, and what to type next. {0} and {1} are the first two files.
_EXAMPLES = {
    "algorithm": (
        ("my_experiment.yaml", "my_algorithm.py"),
        "Place the algorithm in the league with:\n\n  rsbench compare {1}\n\n"
        "Or run an experiment of your own with:\n\n  rsbench run {0} --plugin {1}",
    ),
    "course_marks": (
        ("course_marks.yaml", "course_marks.csv", "course_marks_prices.csv"),
        "Run it with:\n\n  rsbench run {0}",
    ),
    "paper": (
        ("new_paper/config.yaml", "new_paper/printed.csv", "new_paper/paper.yaml"),
        "Run it with:\n\n  rsbench reproduce {folder}",
    ),
}


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path(),
    example: Annotated[
        str, typer.Option(metavar="NAME", help="algorithm: a plug-in. course_marks: given scales and prices.")
    ] = "algorithm",
    paper: Annotated[bool, typer.Option("--paper", help="Start the folder of a paper to check.")] = False,
) -> None:
    """Write a working config and plug-in, or a paper's folder, to start from."""
    if example not in _EXAMPLES:
        raise InputError(f"there is no example {example!r}; {suggestion(example, _EXAMPLES)}")
    if paper and example == "course_marks":
        raise InputError("give either --paper or --example")
    names, advice = _EXAMPLES["paper" if paper else example]
    sources = {folder / Path(name).name: EXAMPLES / name for name in names}
    for path in sources:
        if path.exists():
            raise InputError(f"{path} exists already, so nothing was written; give another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, source in sources.items():
        path.write_bytes(source.read_bytes())
    advice = advice.format(*map(_typed, sources), folder=_typed(folder))
    print(f"Wrote {', '.join(map(str, sources))}. {advice}")


def _typed(path: Path) -> str:
    """Double quotes serve in every shell, that of Windows too."""
    return f'"{path}"' if " " in str(path) else str(path)
