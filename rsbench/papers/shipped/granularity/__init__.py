"""Reduction by local neighbourhood granularity."""

from collections.abc import Iterator
from pathlib import Path

from rsbench.experiment.config.schema import Config
from rsbench.papers.claims import COUNT_RULE, Claim
from rsbench.papers.comparison import Measured
from rsbench.papers.printed import PrintedFigure, read_printed
from rsbench.papers.review import Review
from rsbench.papers.shipped.granularity import claims, iris, tables
from rsbench.report import Table


class GranularityReview(Review):
    rules = (COUNT_RULE, claims.FAIRLY_RULE)
    worked_example = staticmethod(iris.worked_example)

    @classmethod
    def completed(cls, config: Config) -> Config:
        """It is nested already, and makes no claim about all attributes."""
        return config

    def figures(self) -> list[PrintedFigure]:
        return [*read_printed(Path(__file__).with_name("iris.csv")), *self.paper.printed]

    def measured(self, figure: PrintedFigure, protocol: str) -> Measured:
        if figure.dataset == "iris":
            return iris.measured(self.example, figure)
        measured = super().measured(figure, protocol)
        if figure.quantity != "stability" or figure.is_average or measured.value is None:
            return measured
        grid = self.run.grid(protocol, figure.algorithm)
        dataset = self.measuring.dataset(figure.dataset)
        own = grid[(grid.dataset == dataset) & (grid.classifier == figure.classifier)]
        return measured._replace(sd=own.stability.std())

    def kind_of(self, figure: PrintedFigure) -> str:
        kind = super().kind_of(figure)
        return f"{iris.KINDS[figure.quantity]} of the worked example" if figure.dataset == "iris" else kind

    def items(self) -> Iterator[Table]:
        return tables.items(self)

    def claims(self) -> Iterator[Claim]:
        return claims.claims(self.run)


REVIEW = GranularityReview
