"""Runs papers, each in a folder of its own, and writes the folder that sums them up."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rsbench.digests import digest
from rsbench.execution.tasks import Backend
from rsbench.experiment.runner import run_plan
from rsbench.papers.findings import Findings
from rsbench.papers.leak_free import leak_free_plan
from rsbench.papers.pages import PaperPages, summary_report
from rsbench.papers.planning import ChosenPaper
from rsbench.papers.run import LEAK_FREE
from rsbench.papers.stored import MARKER, marker_of, paper_folders, review_of
from rsbench.progress import Progress
from rsbench.report import Link, Options, Report, build_report, write_report
from rsbench.report.writing import REPORT_FILES
from rsbench.results.folder import MANIFEST, PAGE, Folder, latest, locked, to_csv
from rsbench.results.reading import Results
from rsbench.workflow import carry_out

# Which runs the summary was made from.
SOURCES = "sources.json"
_BACK = Link("The summary of the reproduction", f"../{PAGE}")


def reproduce_paper(
    chosen: ChosenPaper, out: Path, backend: Backend, progress: Progress, fresh: bool = False
) -> PaperPages:
    """Run a paper's config in its own folder under `out`, and its leak-free form inside that."""
    paper, path = chosen.paper, out / chosen.paper.key
    file, plan = chosen.planned(progress)
    labels = paper.facts.leak_free or paper.facts.compared or [each.label for each in plan.algorithms]
    clean, changes = leak_free_plan(file, plan, labels, progress)
    with locked(path) as folder:
        folder.check_free([*REPORT_FILES, MARKER])
        leak_free_checksum = ""
        if clean:
            with locked(path / LEAK_FREE) as inner:
                leak_free_checksum = digest(run_plan(clean, inner, backend, progress, fresh).manifest)
        marker = marker_of(paper, changes, leak_free_checksum)
        if not (path / MARKER).exists() or (path / MARKER).read_text(encoding="utf-8") != marker:
            # Without its manifest the folder counts as unfinished, so its pages are written again.
            folder.sweep(MANIFEST)
            folder.write(MARKER, marker)
    made: list[PaperPages] = []

    def reporter(results: Results) -> Report:
        made.extend(filter(None, [_pages(results, Options())]))
        return replace(made[0].report, parent=_BACK)

    carry_out(plan, path, backend, progress, fresh=fresh, reporter=reporter)
    return made[0]


def summarise(out: Path, known: Sequence[PaperPages] = ()) -> None:
    """Sum up every paper that has results under `out`. Those that are `known` are not read again."""
    at_hand = {pages.findings.review.run.results.path: pages for pages in known}
    with locked(out) as folder:
        found = (at_hand.get(path) or _pages(Results(path), Options()) for path in paper_folders(out))
        papers = [pages for pages in found if pages]
        stored = out / SOURCES
        if not (folder.is_intact() and stored.exists() and stored.read_text("utf-8") == _sources(papers)):
            _write_summary(papers, folder)


def report_again(path: Path, options: Options | None = None) -> Report:
    """Write the report of any results folder: a run's, a paper's, or that of a whole reproduction.

    The papers' reports are in English only.
    """
    options = options or Options()
    if (path / SOURCES).is_file() and not (path / MANIFEST).exists():
        found = (_pages(Results(each, more_metrics=options.metrics), options) for each in paper_folders(path))
        if papers := [pages for pages in found if pages]:
            for each in papers:
                with locked(each.findings.review.run.results.path) as folder:
                    _write_paper(each, folder)
            with locked(path) as folder:
                return _write_summary(papers, folder)
    results = Results(path, more_metrics=options.metrics)
    if pages := _pages(results, options):
        with locked(path) as folder:
            _write_paper(pages, folder, has_summary=(path.parent / SOURCES).is_file())
        return pages.report
    report = build_report(results, options)
    with locked(path) as folder:
        write_report(report, folder)
    return report


def _pages(results: Results, options: Options) -> PaperPages | None:
    review = review_of(results)
    return PaperPages(Findings(review), options) if review else None


def _write_paper(pages: PaperPages, folder: Folder, has_summary: bool = True) -> None:
    write_report(replace(pages.report, parent=_BACK) if has_summary else pages.report, folder)


def _sources(papers: Sequence[PaperPages]) -> str:
    """A checksum of what each paper's findings rest on."""
    sources = {}
    for pages in papers:
        results = pages.findings.review.run.results
        sources[results.path.name] = digest(results.manifest, latest(results.path / MARKER).read_bytes())
    return json.dumps(sources, indent=1)


def _write_summary(papers: Sequence[PaperPages], folder: Folder) -> Report:
    shares: dict[str, list[pd.DataFrame]] = {}
    for pages in papers:
        for name, frame in pages.findings.frames().items():
            shares.setdefault(name, []).append(frame.assign(paper=pages.findings.key)[["paper", *frame]])
    for name, frames in shares.items():
        folder.write(f"{name}.csv", to_csv(pd.concat(frames)))
    report = summary_report(papers)
    write_report(report, folder)
    for pages in papers:
        _copy_own_items(pages, folder)
    folder.write(SOURCES, _sources(papers))
    return report


def _copy_own_items(pages: PaperPages, folder: Folder) -> None:
    """The summary's tables/ and figures/ hold every paper's, apart from those that any run has."""
    source, key = pages.findings.review.run.results.path, pages.findings.key
    names = {f"{key}_fall_by_set", *(item.name for item in pages.findings.items)}
    for kind, items in (("tables", pages.report.tables), ("figures", pages.report.figures)):
        for stem in [pages.report.stems[item] for item in items if item.name in names]:
            for file in (source / kind).glob(f"{stem}.*"):
                folder.write(f"{kind}/{file.name}", file.read_bytes())
