"""The report of one paper, and the one that sums up several. Both open with the claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pandas as pd

from rsbench.papers import overview
from rsbench.papers.fall import fall_by_set, fall_table
from rsbench.papers.findings import Findings
from rsbench.report import Figure, Link, Options, Paragraph, Report, Section, Table, build_report
from rsbench.report.document import Item
from rsbench.results.folder import PAGE
from rsbench.results.manifest import Manifest
from rsbench.results.reading import Results

_SUMMARY_FILES = {
    "claims.csv": "every verdict with its evidence",
    "comparison.csv": "every printed figure beside ours",
    "fall.csv": "accuracy under each protocol, set by set",
}


@dataclass(frozen=True)
class _Compared(Results):
    """The results of some algorithms alone, so that those which feed one figure spoil no average or test."""

    whole: Results
    labels: tuple[str, ...]

    @cached_property
    def manifest(self) -> Manifest:
        manifest = self.whole.manifest
        return manifest | {"algorithms": [a for a in manifest["algorithms"] if a["label"] in self.labels]}

    def _table(self, name: str) -> pd.DataFrame:
        frame = super()._table(name) if self.more_metrics else getattr(self.whole, name)
        return frame[frame.algorithm.isin(self.labels)]


@dataclass(frozen=True)
class PaperPages:
    findings: Findings
    options: Options

    @cached_property
    def report(self) -> Report:
        """The verdicts; then, a click away, their evidence, the paper's tables and what any run has."""
        findings, general = self.findings, self._general()
        paper = findings.review.paper
        shown = [*findings.items, *self._fall(), *general.tables, *general.figures]
        captions = {item.name: item.caption for item in reversed(shown)}
        evidence: list[Item] = [
            *findings.review.rules,
            *paper.facts.terms,
            *overview.evidence_tables(findings, captions),
        ]
        claims = overview.claims_table(findings, "#{}".format)
        figures: list[Item] = [findings.tally(), overview.figures_table([findings]), *self._links_to_tables()]
        tables: list[Item] = [*findings.own_items(Table)]
        sections = [
            Section("Claims", [*_introduction(findings), claims], "claims"),
            Section("Printed figures", figures, "printed"),
            Section("The fall in accuracy", [*self._fall()[:1], *self._link_to_sets()], "fall"),
            Section("Evidence", evidence, "evidence", True, "The figures behind each verdict"),
            Section("The paper's tables", tables, "paper", True, "Printed and ours, side by side"),
            Section("The paper's figures", [*findings.own_items(Figure)], "paper_figures", True),
            Section("Beyond the paper", [*findings.additions, *self._fall()[1:]], "beyond", True),
            Section("Differences", [*overview.differences_tables([findings])], "differences", True),
            *map(_set_apart, general.sections),
        ]
        own = [item.name for item in findings.items]
        return replace(
            general,
            title=paper.title,
            sections=sections,
            main_tables=[],
            unlisted=[*general.unlisted, *overview.all_claims([findings])],
            verdicts=list(findings.lines()),
            for_paper=None if general.for_paper is None else [claims.name, *own, *general.for_paper],
        )

    def on_summary(self) -> Section:
        """The paper's part of the summary, with links into its own report."""
        findings = self.findings
        target = partial(self.report.address, folder=findings.key)
        links: list[str | Link] = [
            " ".join([findings.tally(), *findings.fall_in_words(), "See "]),
            Link("printed and ours side by side", target("paper")),
            ", or ",
            Link(f"the whole report on {findings.review.paper.name}", f"{findings.key}/{PAGE}"),
            ".",
        ]
        items = [*_introduction(findings), overview.claims_table(findings, target), Paragraph(links)]
        return Section(findings.review.paper.title, items, findings.key)

    def _general(self) -> Report:
        results, labels = self.findings.review.run.results, self.findings.review.paper.facts.compared
        if labels:
            results = _Compared(results.path, results, tuple(labels), more_metrics=results.more_metrics)
        return build_report(results, replace(self.options, language="en"))

    def _fall(self) -> list[Table]:
        review, frame = self.findings.review, self.findings.fall
        return [fall_table(review, frame), fall_by_set(review, frame)] if len(frame) else []

    def _link_to_sets(self) -> list[Link]:
        name = f"#{self.findings.key}_fall_by_set"
        return [Link("The same set by set, with what leaks in each", name)] if len(self.findings.fall) else []

    def _links_to_tables(self) -> list[Link]:
        return [Link(item.caption, f"#{item.name}") for item in self.findings.items]


def summary_report(papers: Sequence[PaperPages]) -> Report:
    every = [pages.findings for pages in papers]
    falls: list[Item] = [fall_table(each.review, each.fall) for each in every if len(each.fall)]
    files: list[Item] = [Paragraph([Link(name, name), f": {what}"]) for name, what in _SUMMARY_FILES.items()]
    figures: list[Item] = [overview.figures_table(every), *overview.differences_tables(every)]
    sections = [
        *(pages.on_summary() for pages in papers),
        Section(
            "The fall in accuracy", falls, "fall", True, "How much is due to nesting, and how much to leaks"
        ),
        Section("Printed figures", figures, "printed", True, "Which come back, and which differ"),
        Section("Data files", files, "data_files"),
    ]
    return Report(
        "The paper, reproduced" if len(papers) == 1 else "The papers, reproduced",
        sections,
        verdicts=[line for each in every for line in each.lines()],
        unlisted=list(overview.all_claims(every)),
        style=papers[0].report.style,
    )


def _set_apart(section: Section) -> Section:
    """The verdicts of any run's report must not pass for those on the paper."""
    is_verdicts = section.name == "verdicts"
    return replace(section, title="Ranks of the methods" if is_verdicts else section.title, apart=True)


def _introduction(findings: Findings) -> list[Item]:
    return [text for text in (findings.review.paper.facts.citation, " ".join(findings.limits())) if text]
