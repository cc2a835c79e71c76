"""A paper's claim, checked on stored results, and the rules that give a verdict."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from rsbench.report.statistics import ALPHA, p_text, wilcoxon, win_tie_loss

HOLDS, PARTLY, DOES_NOT_HOLD = "holds", "partly", "does not hold"
# No run could test the first, for want of the paper's data or methods. A fuller run would test the second.
CANNOT_BE_TESTED, NOT_TESTED = "cannot be tested", "not tested"
# A claim that gives no count is read as one about at least this share of the cases.
AS_A_RULE = 0.8
COUNT_RULE = (
    "A claim holds where our share of cases reaches the claimed share, and partly from half of that. "
    f"A claim with no count is read as claiming {AS_A_RULE:.0%} of the cases. Ties count for the claim."
)
BEATS_RULE = (
    "One method beats another where its mean is higher and it either wins on "
    f"{AS_A_RULE:.0%} of the sets or is ahead by Wilcoxon's signed-rank test (p < {ALPHA}). The claim holds "
    "partly where its mean is higher and it wins at least twice as often as it loses."
)
TIE = 1e-9


@dataclass(frozen=True)
class Claim:
    """`table` names the table or figure that shows the evidence. A claim on named sets needs no others."""

    claim: str
    protocol: str
    verdict: str
    evidence: str
    table: str = ""
    needs_most_sets: bool = True

    def shown_in(self, table: str) -> Self:
        return replace(self, table=table)

    def on_too_few_sets(self) -> Self:
        if not self.needs_most_sets or self.verdict in (CANNOT_BE_TESTED, NOT_TESTED):
            return self
        return replace(self, verdict=NOT_TESTED, evidence=f"Under half of the sets were run. {self.evidence}")

    def untestable(self, why: str) -> Self:
        """Our figures stay beside it."""
        return replace(self, verdict=CANNOT_BE_TESTED, evidence=f"{why} {self.evidence}")


def counted(
    claim: str, protocol: str, cases: pd.Series, what: str, claimed: float = AS_A_RULE, more: str = ""
) -> Claim:
    """`cases` is true where a case bears the claim out; `what` goes on from "7 of 10"."""
    if cases.empty:
        return untested(claim, protocol)
    share = cases.mean() + TIE
    verdict = HOLDS if share >= claimed else PARTLY if share >= claimed / 2 else DOES_NOT_HOLD
    return Claim(claim, protocol, verdict, f"{cases.sum()} of {len(cases)} {what}. {more}".strip())


def beats(claim: str, protocol: str, own: pd.Series, rival: pd.Series, more: str = "") -> Claim:
    """`own` and `rival` have a figure for each data set, and higher is better."""
    if own.empty:
        return untested(claim, protocol)
    wins, ties, losses = win_tie_loss(own.to_numpy(), rival.to_numpy())
    p = wilcoxon(own.to_numpy(), rival.to_numpy())
    if own.mean() <= rival.mean() + TIE or wins <= losses:
        verdict = DOES_NOT_HOLD
    elif p < ALPHA or wins / len(own) + TIE >= AS_A_RULE:
        verdict = HOLDS
    else:
        verdict = PARTLY if wins >= 2 * losses else DOES_NOT_HOLD
    evidence = (
        f"It wins on {wins} of {len(own)} sets, ties on {ties} and loses on {losses}. Its mean is "
        f"{own.mean():.4g} against {rival.mean():.4g} (Wilcoxon {p_text(p)}). {more}"
    )
    return Claim(claim, protocol, verdict, evidence.strip())


def untested(claim: str, protocol: str) -> Claim:
    return Claim(claim, protocol, NOT_TESTED, "None of the data sets that it needs has results.")


def is_highest(wide: pd.DataFrame, column: str, margin: float = 0) -> pd.Series:
    return wide[column] >= wide.max(axis=1) - margin - TIE
