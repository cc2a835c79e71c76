"""paper.json: what a paper's results folder keeps besides the results, so that it reports on its own."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from rsbench.errors import InputError
from rsbench.papers.facts import Facts
from rsbench.papers.paper import Paper, find_paper
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.review import Review, review_class
from rsbench.papers.run import Changes, Run
from rsbench.results.folder import MANIFEST, latest
from rsbench.results.reading import Results

MARKER = "paper.json"


def run_name(key: str) -> str:
    return f"{key} paper"


def marker_of(paper: Paper, changes: Mapping[str, Changes], leak_free_checksum: str) -> str:
    """A shipped paper is known by its key, so that a correction to its figures reaches older folders."""
    marker: dict[str, object] = {
        "paper": paper.key,
        "example": review_class(paper).worked_example(),
        "changes": changes,
        "leak_free": leak_free_checksum,
    }
    if not paper.is_shipped:
        marker["facts"] = paper.facts.model_dump(exclude_defaults=True)
        marker["printed"] = [asdict(figure) for figure in paper.printed]
    return json.dumps(marker, indent=1, ensure_ascii=False)


def review_of(results: Results) -> Review | None:
    """None for an ordinary run, even one that was made in a paper's folder."""
    path = latest(results.path / MARKER)
    if not path.is_file() or not results.manifest["name"].endswith(run_name("")):
        return None
    try:
        marker = json.loads(path.read_text(encoding="utf-8"))
        if "printed" in marker:
            printed = [PrintedFigure(**figure) for figure in marker["printed"]]
            paper = Paper(marker["paper"], Facts.model_validate(marker["facts"]), printed)
        else:
            paper = find_paper(marker["paper"])
        return review_class(paper)(paper, Run(results, marker.get("changes")), marker["example"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged; reproduce its paper again") from None


def paper_folders(out: Path) -> list[Path]:
    """Those that hold a finished run."""
    return [path.parent for path in sorted(out.glob(f"*/{MARKER}")) if (path.parent / MANIFEST).exists()]
