"""Runs the papers' configs, and writes the folder that sums them up."""

import json
from dataclasses import replace
from pathlib import Path

from rsbench.data.loading import availability, load_dataset
from rsbench.errors import InputError, UnavailableError, suggestion
from rsbench.execution.tasks import Backend
from rsbench.experiment.config.loading import ConfigFile, load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.papers import fsiar, granularity, msds
from rsbench.papers.findings import Findings, frames, summary_report
from rsbench.papers.paper import MARKER, Paper
from rsbench.progress import Progress
from rsbench.report import Report, build_report, write_report
from rsbench.results.folder import MANIFEST, Folder, locked, to_csv
from rsbench.results.reading import Results
from rsbench.shipped import CONFIGS
from rsbench.workflow import carry_out

PAPERS = {paper.key: paper for paper in (msds.PAPER, fsiar.PAPER, granularity.PAPER)}
# Which runs the summary was made from.
SOURCES = "sources.json"


def chosen_papers(keys: list[str], datasets: list[str]) -> list[tuple[Paper, ConfigFile]]:
    """The papers with their configs; by default all. With `datasets`, those that use any, on those alone."""
    for key in keys:
        if key not in PAPERS:
            raise InputError(f"there is no paper {key!r}; {suggestion(key, PAPERS)}")
    files = {key: load_config(CONFIGS / f"{key}.yaml") for key in keys or PAPERS}
    known = {entry.source for file in files.values() for entry in file.config.datasets}
    for name in datasets:
        if name not in known:
            raise InputError(f"no chosen paper uses {name!r}; {suggestion(name, sorted(known))}")
    kept = {name: name for name in datasets or known}
    chosen = [(PAPERS[key], _with_datasets(file, kept)) for key, file in files.items()]
    return [(paper, file) for paper, file in chosen if file.config.datasets]


def reproduce_paper(
    paper: Paper, file: ConfigFile, out: Path, backend: Backend, progress: Progress, fresh: bool = False
) -> tuple[Results, Report]:
    """Run a paper's config in its own folder under `out`, without the sets that cannot be had."""
    names = {entry.source: _obtainable(paper, entry.source, progress) for entry in file.config.datasets}
    plan = make_plan(
        replace(_with_datasets(file, names), name=f"{paper.key} paper"), progress, skip_unavailable=True
    )
    marker = json.dumps({"paper": paper.key, "example": paper.example()}, indent=1)
    return carry_out(
        plan, out / paper.key, backend, progress, fresh=fresh, reporter=_report, files={MARKER: marker}
    )


def summarise(out: Path) -> Report:
    """Sum up every paper that has results under `out`."""
    with locked(out) as folder:
        findings = _stored(out)
        report = summary_report(findings)
        sources = json.dumps({each.paper.key: each.results.manifest for each in findings}, sort_keys=True)
        if not (
            folder.is_intact() and (out / SOURCES).exists() and (out / SOURCES).read_text("utf-8") == sources
        ):
            _write_summary(findings, report, folder)
            folder.write(SOURCES, sources)
    return report


def report_again(path: Path, language: str | None = None) -> Report:
    """Write the report of any results folder: a run's, a paper's, or that of a whole reproduction.

    The papers' reports are in English only.
    """
    if (path / SOURCES).is_file() and not (path / MANIFEST).exists() and (findings := _stored(path)):
        for each in findings:
            report_again(each.results.path)
        with locked(path) as folder:
            _write_summary(findings, report := summary_report(findings), folder)
        return report
    report = _report(Results(path), language)
    with locked(path) as folder:
        write_report(report, folder)
    return report


def _report(results: Results, language: str | None = None) -> Report:
    paper = next((paper for paper in PAPERS.values() if _is_of(paper, results)), None)
    return Findings(paper, results).report() if paper else build_report(results, language)


def _is_of(paper: Paper, results: Results) -> bool:
    return results.manifest["name"] == f"{paper.key} paper" and (results.path / MARKER).is_file()


def _stored(out: Path) -> list[Findings]:
    finished = [
        (paper, Results(out / key)) for key, paper in PAPERS.items() if (out / key / MANIFEST).exists()
    ]
    return [Findings(paper, results) for paper, results in finished if _is_of(paper, results)]


def _write_summary(findings: list[Findings], report: Report, folder: Folder) -> None:
    for name, frame in frames(findings).items():
        folder.write(f"{name}.csv", to_csv(frame))
    write_report(report, folder)


def _obtainable(paper: Paper, name: str, progress: Progress) -> str:
    """The set itself, or its stand-in where only that can be had."""
    if name not in paper.stand_ins or availability(paper.stand_ins[name]) == "missing":
        return name
    try:
        load_dataset(name, progress=progress)
    except UnavailableError:
        return paper.stand_ins[name]
    return name


def _with_datasets(file: ConfigFile, names: dict[str, str]) -> ConfigFile:
    """The config with only the data sets that `names` has, each replaced by the one that it maps to."""
    config = file.config
    datasets = [e.model_copy(update={"name": names[e.source]}) for e in config.datasets if e.source in names]
    algorithms = []
    for entry in config.algorithms:
        limited = entry.datasets and [names[name] for name in entry.datasets if name in names]
        if limited != []:
            algorithms.append(entry.model_copy(update={"datasets": limited}))
    return replace(file, config=config.model_copy(update={"datasets": datasets, "algorithms": algorithms}))
