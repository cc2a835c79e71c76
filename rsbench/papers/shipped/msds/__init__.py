"""Cost-sensitive selection of attributes and scales."""

from collections.abc import Iterator
from dataclasses import replace

from rsbench.papers.claims import COUNT_RULE, Claim
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.review import Review
from rsbench.papers.shipped.msds import claims, tables
from rsbench.report import Figure, Table


class MsdsReview(Review):
    rules = (COUNT_RULE,)

    def figures(self) -> Iterator[PrintedFigure]:
        """Our selections rest on other costs, so each accuracy is also held against its printed selection."""
        yield from self.paper.printed
        for figure in self.paper.printed:
            if figure.quantity == "accuracy":
                yield replace(figure, algorithm=tables.PRINTED_SELECTION + figure.algorithm)

    def kind_of(self, figure: PrintedFigure) -> str:
        is_printed = figure.algorithm.startswith(tables.PRINTED_SELECTION)
        return "Accuracy of the printed selection" if is_printed else super().kind_of(figure)

    def items(self) -> Iterator[Table | Figure]:
        return tables.items(self)

    def claims(self) -> Iterator[Claim]:
        return claims.claims(self.run)


REVIEW = MsdsReview
