"""Reduction by fuzzy self-information."""

from collections.abc import Iterator

from rsbench.papers.claims import BEATS_RULE, COUNT_RULE, Claim
from rsbench.papers.comparison import NOT_COMPARABLE, Remark
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.review import Review
from rsbench.papers.shipped.fsiar import claims, tables
from rsbench.report import Figure, Table

# The values of λ in fruar's own paper.
_WHOLE_GRID = 30


class FsiarReview(Review):
    rules = (COUNT_RULE, claims.STAND_IN_RULE, BEATS_RULE)

    def remarks(self, figure: PrintedFigure) -> Iterator[Remark]:
        yield from super().remarks(figure)
        if figure.algorithm == "fruar" and len(self.run.algorithms["fruar"]["grid"]["lambda"]) < _WHOLE_GRID:
            yield Remark("This run gave fruar fewer values of λ than its paper does.", NOT_COMPARABLE)

    def kind_of(self, figure: PrintedFigure) -> str:
        kind = super().kind_of(figure)
        return f"{kind} at each m" if figure.table == "2" else kind

    def items(self) -> Iterator[Table | Figure]:
        return tables.items(self)

    def claims(self) -> Iterator[Claim]:
        return claims.claims(self)


REVIEW = FsiarReview
