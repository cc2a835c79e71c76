"""A review's outcome: its verdicts, tallies and tables, each made once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rsbench.papers.claims import Claim
from rsbench.papers.comparison import DIFFERS, EQUAL, EVIDENCE, WITHIN
from rsbench.papers.fall import fall_frame
from rsbench.papers.review import Review
from rsbench.papers.run import LEAK_FREE, PROTOCOL_TITLES
from rsbench.report import Figure, Table


@dataclass(frozen=True)
class Findings:
    review: Review

    @property
    def key(self) -> str:
        return self.review.paper.key

    @cached_property
    def items(self) -> list[Table | Figure]:
        return list(self.review.items())

    @property
    def additions(self) -> list[Table | Figure]:
        """The items that the paper does not have."""
        return [item for item in self.items if item.caption.startswith(self.review.addition(""))]

    def own_items(self, kind: type) -> list[Table | Figure]:
        return [item for item in self.items if isinstance(item, kind) and item not in self.additions]

    @cached_property
    def claims(self) -> dict[str, dict[str, Claim]]:
        """By the claim's words, then by protocol."""
        is_partial = 2 * len(self.review.run.loaded) < self.review.paper.n_datasets
        claims: dict[str, dict[str, Claim]] = {}
        for claim in self.review.claims():
            checked = claim.on_too_few_sets() if is_partial else claim
            claims.setdefault(claim.claim, {})[claim.protocol] = checked
        return claims

    @cached_property
    def protocols(self) -> list[str]:
        """Those under which any claim is checked."""
        return [each for each in PROTOCOL_TITLES if any(each in found for found in self.claims.values())]

    @cached_property
    def fall(self) -> pd.DataFrame:
        return fall_frame(self.review)

    def frames(self) -> dict[str, pd.DataFrame]:
        """The paper's share of each CSV file of the summary."""
        claims = [
            [claim.claim, claim.protocol, claim.verdict, claim.evidence]
            for found in self.claims.values()
            for claim in found.values()
        ]
        return {
            "claims": pd.DataFrame(claims, columns=["claim", "protocol", "verdict", "evidence"]),
            "comparison": pd.DataFrame(each.as_row() for each in self.review.comparisons),
            "fall": self.fall,
        }

    def tally(self) -> str:
        """Only independent evidence is counted."""
        counts = Counter(each.judgement for each in self.review.comparisons)
        if not (total := sum(counts[judgement] for judgement in EVIDENCE)):
            return "No printed figure can be compared with one of this run."
        return (
            f"Printed figures that can be checked: {counts[EQUAL]} equal, {counts[WITHIN]} within our spread "
            f"and {counts[DIFFERS]} different, of {total}."
        )

    def fall_in_words(self) -> Iterator[str]:
        review = self.review
        own = self.fall[self.fall.algorithm == review.run.control]
        if len(own):
            means = own[[*review.run.protocols, LEAK_FREE]].mean()
            steps = ", ".join(f"{PROTOCOL_TITLES[name].lower()} {mean:.1f}%" for name, mean in means.items())
            yield f"Mean accuracy of {review.method_title(review.run.control)}: {steps}."

    def limits(self) -> Iterator[str]:
        """What this run lacks."""
        paper, run = self.review.paper, self.review.run
        if len(run.loaded) < paper.n_datasets:
            yield f"This run has {len(run.loaded)} data sets, and the paper has {paper.n_datasets}."
        if missing := [name for name in run.datasets if name not in run.loaded]:
            yield f"The verdicts lack {', '.join(missing)}, which could not be had."
        for name, other in paper.facts.substitutes.items():
            if other in run.datasets:
                yield f"{name} could not be had. {other} stands in; it is other data."
        if failures := self.failures:
            yield f"{failures} stored results are failures; the paper's own page gives the reasons."
        if run.changes is None:
            yield "These results are from rsbench 1.0.0, which made no leak-free run."

    @property
    def failures(self) -> int:
        run = self.review.run
        return sum(results.manifest["failures"] for results in (run.results, run.leak_free) if results)

    def lines(self) -> Iterator[str]:
        """For a terminal. A verdict that is the same under every protocol stands once."""
        protocols = " / ".join(PROTOCOL_TITLES[each].lower() for each in self.protocols)
        yield f"The claims of {self.review.paper.name} ({protocols})"
        for words, found in self.claims.items():
            verdicts = [claim.verdict for claim in found.values()]
            yield f"- {' / '.join(verdicts) if len(set(verdicts)) > 1 else verdicts[0]}: {words}"
        yield " ".join([self.tally(), *self.fall_in_words(), *self.limits()])
