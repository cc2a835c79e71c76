"""The tables that sum a paper up: verdicts, their evidence, and the printed figures that come back."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rsbench.papers import claims, comparison
from rsbench.papers.findings import Findings
from rsbench.papers.run import LEAK_FREE, NESTED, PROTOCOL_TITLES, WHOLE_TABLE
from rsbench.papers.tables import our_cell, printed_cell
from rsbench.report import Cell, Table, Verdict
from rsbench.report.table import DASH, Row

# From the name of a part of a paper's report to a link's target.
Target = Callable[[str], str]

_LOOKS: dict[str, Verdict] = {claims.HOLDS: "yes", claims.PARTLY: "partly", claims.DOES_NOT_HOLD: "no"}
_PROTOCOLS = {
    WHOLE_TABLE: "Whole table, the paper's protocol, lets reducts and parameters see the test rows.",
    NESTED: "Nested takes reducts and parameters from each fold's training rows alone, on the paper's data.",
    LEAK_FREE: "Leak-free is nested too, and removes what leaks the class in those data.",
}


def claims_table(findings: Findings, target: Target) -> Table:
    rows: list[Row] = []
    for number, (words, found) in enumerate(findings.claims.items(), 1):
        link = target(_evidence_name(findings, number))
        verdicts = [_verdict(found[each], link) if each in found else DASH for each in findings.protocols]
        rows.append([words, *verdicts])
    header = ["Claim", *(PROTOCOL_TITLES[each] for each in findings.protocols)]
    legend = " ".join(_PROTOCOLS[each] for each in findings.protocols)
    notes = [legend, *findings.review.paper.facts.terms]
    return Table(
        f"{findings.key}_claims", f"The claims of {findings.review.paper.name}", [header], rows, notes=notes
    )


def evidence_tables(findings: Findings, captions: dict[str, str]) -> Iterator[Table]:
    """One for each claim, so that a verdict can link to its own. `captions` are the report's, by name."""
    for number, (words, found) in enumerate(findings.claims.items(), 1):
        rows: list[Row] = [
            [
                PROTOCOL_TITLES[protocol],
                _verdict(claim),
                claim.evidence,
                Cell(captions.get(claim.table, ""), link=f"#{claim.table}"),
            ]
            for protocol, claim in found.items()
        ]
        header = ["Protocol", "Verdict", "Evidence", "Shown in"]
        yield Table(_evidence_name(findings, number), f"Claim {number}. {words}", [header], rows)


def all_claims(papers: Sequence[Findings]) -> Iterator[Table]:
    """Every paper's verdicts in one table, and their evidence in another."""
    verdicts: list[Row] = []
    evidence: list[Row] = []
    for findings in papers:
        for words, found in findings.claims.items():
            cells = [_verdict(found[each]) if each in found else DASH for each in PROTOCOL_TITLES]
            verdicts.append([findings.key, words, *cells])
            evidence += [
                [findings.key, words, PROTOCOL_TITLES[protocol], _verdict(claim), claim.evidence]
                for protocol, claim in found.items()
            ]
    header = ["Paper", "Claim", *PROTOCOL_TITLES.values()]
    yield Table("claims", "Which claims hold", [header], verdicts, stubs=2, notes=_PROTOCOLS.values())
    header = ["Paper", "Claim", "Protocol", "Verdict", "Evidence"]
    rules = [rule for findings in papers for rule in findings.review.rules]
    yield Table("evidence", "The evidence for each verdict", [header], evidence, stubs=2, notes=rules)


def figures_table(papers: Sequence[Findings]) -> Table:
    rows: list[Row] = []
    for findings in papers:
        counts: dict[str, Counter[str]] = {}
        for each in findings.review.comparisons:
            counts.setdefault(findings.review.kind_of(each.figure), Counter())[each.judgement] += 1
        rows += [
            [findings.key, kind, *(found[judgement] for judgement in comparison.JUDGEMENTS)]
            for kind, found in counts.items()
        ]
    header = ["Paper", "Figure", *(judgement.capitalize() for judgement in comparison.JUDGEMENTS)]
    return Table(
        "figures", "Which printed figures reproduce", [header], rows, stubs=2, notes=[comparison.RULE]
    )


def differences_tables(papers: Sequence[Findings]) -> list[Table]:
    rows = [
        _difference(findings, each)
        for findings in papers
        for each in findings.review.comparisons
        if each.judgement == comparison.DIFFERS
    ]
    header = ["Paper", "Table", "Data set", "Method", "Figure", "Printed", "Ours ± spread"]
    caption = "The printed figures that differ from ours"
    return [Table("differences", caption, [header], rows, stubs=2)] if rows else []


def _difference(findings: Findings, compared: comparison.Comparison) -> Row:
    figure, review = compared.figure, findings.review
    ours = our_cell(compared.ours, figure.digits, with_sd=bool(compared.ours.sd))
    ours.notes += (compared.note,) if compared.note else ()
    method = ", ".join(filter(None, [review.paper.facts.title_of(figure.algorithm), figure.classifier]))
    quantity = review.kind_of(figure)
    return [findings.key, figure.table, figure.dataset, method, quantity, printed_cell(figure), ours]


def _evidence_name(findings: Findings, number: int) -> str:
    return f"{findings.key}_claim_{number}"


def _verdict(claim: claims.Claim, link: str = "") -> Cell:
    return Cell(claim.verdict, link=link, verdict=_LOOKS.get(claim.verdict, "untested"))
