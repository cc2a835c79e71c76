"""What stored results say about the papers: each paper's report, and the page that sums them up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import pandas as pd

from rsbench.papers import claims, comparison
from rsbench.papers.paper import Paper, Run
from rsbench.report import Cell, Link, Report, Section, Table, build_report
from rsbench.report.pivot import DASH, records
from rsbench.results.folder import PAGE
from rsbench.results.manifest import Manifest
from rsbench.results.reading import Results

TERMS = [
    "Whole table: the reduct and the best parameters come from all rows, test rows included, as in the msds "
    "and fsiar papers. Nested: both come from each fold's training rows alone. TTC: total test cost.",
    "Under both, copies of a row may fall in different folds, as they could for the papers. That flatters "
    "every method on sets with many copies, above all Maternal.",
]


@dataclass(frozen=True)
class _Compared(Results):
    """The results of some algorithms alone, so that those which feed one figure spoil no average or test."""

    labels: tuple[str, ...]

    @cached_property
    def manifest(self) -> Manifest:
        manifest = Results(self.path).manifest
        return manifest | {"algorithms": [a for a in manifest["algorithms"] if a["label"] in self.labels]}

    def _table(self, name: str) -> pd.DataFrame:
        frame = super()._table(name)
        return frame[frame.algorithm.isin(self.labels)]


class Findings:
    def __init__(self, paper: Paper, results: Results) -> None:
        self.paper, self.results = paper, results
        run = Run(results)
        self.items = list(paper.items(run))
        self.comparisons = list(paper.comparisons(run))
        self.n_datasets = len(run.view.datasets)
        self.claims = list(paper.claims(run))
        if 2 * self.n_datasets < paper.n_datasets:
            self.claims = [claim.on_too_few_sets() for claim in self.claims]
        self.substitutes = {name: other for name, other in paper.stand_ins.items() if other in run.datasets}

    def report(self) -> Report:
        """The paper's verdicts, tables and figures; then what any run's report has."""
        general = build_report(_Compared(self.results.path, self.paper.methods))
        sections = [
            Section(
                "Verdicts on the paper", [self.paper.citation, *TERMS, *self.verdicts(), *_overview([self])]
            ),
            Section("The paper's tables and figures", self.items),
            *(
                replace(s, title="Verdicts of the statistical tests") if s.title == "Verdicts" else s
                for s in general.sections
            ),
        ]
        title = f"The {self.paper.key} paper, reproduced"
        return replace(
            general,
            title=title,
            sections=sections,
            main_tables=self.main_tables,
            verdicts=list(self.verdicts()),
        )

    @property
    def main_tables(self) -> list[Table]:
        return [
            item for item in self.items if isinstance(item, Table) and item.name in self.paper.main_tables
        ]

    def verdicts(self) -> Iterator[str]:
        sentence = f"{self.paper.key}, on {self.n_datasets} data sets (it has {self.paper.n_datasets})."
        for protocol in self.results.manifest["protocols"]:
            verdicts = Counter(claim.verdict for claim in self.claims if claim.protocol == protocol)
            tally = ", ".join(f"{word} {verdicts[word]}" for word in claims.VERDICTS if verdicts[word])
            sentence += f" Claims under {protocol}: {tally}."
        # Counted by kind: a total would be swollen by figures that repeat or cannot but agree.
        judged = [row for row in self.comparisons if row.judgement in comparison.JUDGEMENTS[:3]]
        agreeing = Counter(row.quantity for row in judged if row.judgement != comparison.DIFFERS)
        kinds = Counter(row.quantity for row in judged)
        tally = ", ".join(f"{_in_words(kind)} {agreeing[kind]} of {count}" for kind, count in kinds.items())
        yield sentence + f" Printed figures that are equal or within spread: {tally}." * bool(kinds)
        datasets = self.results.manifest["datasets"]
        if missing := [facts["name"] for facts in datasets if facts["status"] != "ok"]:
            yield f"{self.paper.key}: these verdicts lack {', '.join(missing)}, which could not be had."
        for name, other in self.substitutes.items():
            yield f"{self.paper.key}: {name} could not be had. {other} stands in; it is other data."
        if failures := self.results.manifest["failures"]:
            yield f"{self.paper.key}: {failures} stored results are failures; its own page gives the reasons."


def summary_report(findings: Sequence[Findings]) -> Report:
    verdicts = [sentence for each in findings for sentence in each.verdicts()]
    overview = _overview(findings)
    sections = [Section("Verdicts", [*TERMS, *verdicts, *overview])]
    for each in findings:
        key = each.paper.key
        link = Link(f"Every table, test and figure of the {key} run", f"{key}/{PAGE}")
        sections.append(Section(f"The {key} paper", [each.paper.citation, link, *each.items]))
    return Report(
        "Three papers, reproduced",
        sections,
        main_tables=[table for table in overview if table.name in ("claims", "figures")],
        verdicts=verdicts,
    )


def frames(findings: Sequence[Findings]) -> dict[str, pd.DataFrame]:
    """comparison.csv and claims.csv."""
    return {
        "comparison": pd.DataFrame(
            {"paper": f.paper.key, **asdict(row)} for f in findings for row in f.comparisons
        ),
        "claims": pd.DataFrame(
            {"paper": f.paper.key, **asdict(claim)} for f in findings for claim in f.claims
        ),
    }


def _overview(findings: Sequence[Findings]) -> list[Table]:
    found = frames(findings)
    return [*_claim_tables(found["claims"]), *_comparison_tables(found["comparison"])]


def _claim_tables(checked: pd.DataFrame) -> Iterator[Table]:
    by_claim = [frame for _, frame in checked.groupby(["paper", "claim"], sort=False)]
    rows = []
    for frame in by_claim:
        verdicts = dict(zip(frame.protocol, frame.verdict, strict=True))
        rows.append([*frame.iloc[0, :2], verdicts.get("whole_table", DASH), verdicts["nested"]])
    header = ["Paper", "Claim", "Whole table", "Nested"]
    yield Table("claims", "Which claims hold", [header], rows, stubs=2, notes=[claims.RULE, claims.CAVEATS])
    header = ["Paper", "Claim", "Protocol", "Verdict", "Evidence"]
    evidence = pd.concat(by_claim).to_numpy().tolist()
    yield Table("evidence", "The evidence for each verdict", [header], evidence, stubs=2)


def _comparison_tables(compared: pd.DataFrame) -> Iterator[Table]:
    compared = compared.assign(quantity=compared.quantity.map(_in_words))
    rows = [
        [*names, *(int((figures.judgement == word).sum()) for word in comparison.JUDGEMENTS)]
        for names, figures in compared.groupby(["paper", "quantity"], sort=False)
    ]
    header = ["Paper", "Figure", *(word.capitalize() for word in comparison.JUDGEMENTS)]
    yield Table(
        "figures", "Which printed figures reproduce", [header], rows, stubs=2, notes=[comparison.RULE]
    )
    shown = ["paper", "table", "dataset", "method", "classifier", "quantity", "printed"]
    differences = [
        [*(row[column] for column in shown), Cell(row["ours"], notes=(row["note"],)), row["spread"]]
        for row in records(compared[compared.judgement == comparison.DIFFERS])
    ]
    header = ["Paper", "Table", "Data set", "Method", "Classifier", "Figure", "Printed", "Ours", "Spread"]
    if differences:
        yield Table(
            "differences", "The printed figures that differ from ours", [header], differences, stubs=2
        )


def _in_words(quantity: str) -> str:
    return quantity.replace("_percent", "").replace("n_attributes", "size").replace("_", " ")
