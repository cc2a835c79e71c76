"""Our figure for a printed one, and what stands in the way of comparing the two."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import hypot
from statistics import fmean

import pandas as pd

from rsbench.papers.comparison import NOT_COMPARABLE, Measured, Remark
from rsbench.papers.paper import Paper
from rsbench.papers.printed import LISTS, PrintedFigure
from rsbench.papers.quantities import OF_REDUCTS, STABILITY, Unit
from rsbench.papers.run import WHOLE_TABLE, Run
from rsbench.report.pivot import Record


@dataclass(frozen=True)
class Measuring:
    paper: Paper
    run: Run

    def unit(self, quantity: str) -> Unit:
        unit = OF_REDUCTS.get(
            quantity, Unit("Stability" if quantity == STABILITY else f"Parameter {quantity}")
        )
        for metric in self.run.results.manifest["metrics"]:
            if metric["name"] == quantity:
                unit = Unit(metric["title"], metric["percent"])
        return unit._replace(is_percent=unit.is_percent and self.paper.facts.percent)

    def dataset(self, printed: str) -> str:
        substitute = self.paper.facts.substitutes.get(printed, printed)
        return substitute if substitute in self.run.datasets else printed

    def judge(self, printed: str) -> str:
        if printed in self.run.judges:
            return printed
        return self.paper.facts.classifiers.get(printed, printed) or self.run.judges[0]

    def measured(self, figure: PrintedFigure, protocol: str) -> Measured:
        if figure.is_average and figure.quantity not in LISTS:
            return self._average(figure, protocol)
        row = self._row(figure, protocol)
        if figure.quantity in LISTS:
            row = self.run.selection(row)
        if row["status"] != "ok":
            return Measured(reason=row["reason"])
        value = {**self.run.parameters_of(row), **row}.get(figure.quantity)
        if not isinstance(value, str | int | float) or pd.isna(value) or value == "":
            return Measured(reason=f"This result has no single {figure.quantity}.")
        if isinstance(value, str):
            return Measured(value)
        factor = 100 if self.unit(figure.quantity).is_percent else 1
        sd = row.get(f"{figure.quantity}_sd")
        return Measured(factor * value, None if sd is None or pd.isna(sd) else factor * sd)

    def remarks(self, figure: PrintedFigure) -> Iterator[Remark]:
        """The first that forces a judgement decides it, so those of paper.yaml lead."""
        facts, run = self.paper.facts, self.run
        yield from (Remark(each.note, each.judgement) for each in facts.caveats if each.applies_to(figure))
        label, dataset = facts.label_of(figure.algorithm), self.dataset(figure.dataset)
        if run.is_stand_in(label):
            yield Remark(f"Ours is {label}, a stand-in for the cited method.", NOT_COMPARABLE)
        if dataset != figure.dataset:
            yield Remark(f"Ours is on {dataset}, which is not the paper's data.", NOT_COMPARABLE)
        if figure.is_average and len(run.loaded) < self.paper.n_datasets:
            sets = f"{len(run.loaded)} of the paper's {self.paper.n_datasets} sets"
            yield Remark(f"Our average is over {sets}.", NOT_COMPARABLE)
        if self._depends_on_best_point(figure):
            yield Remark("It belongs to the best grid point, which the paper's folds decide.", NOT_COMPARABLE)
        if figure.classifier and self.judge(figure.classifier) != figure.classifier:
            yield Remark(f"Our classifier is {self.judge(figure.classifier)}.")
        if figure.digits_lost:
            yield Remark("The end of the printed figure is lost.")

    def _row(self, figure: PrintedFigure, protocol: str) -> Record:
        label = self.paper.facts.label_of(figure.algorithm)
        case = protocol, self.dataset(figure.dataset), label, self.judge(figure.classifier)
        if figure.parameters:
            return self.run.grid_point(*case, figure.parameters)
        return self.run.headline(*case)

    def _average(self, figure: PrintedFigure, protocol: str) -> Measured:
        parts = [self.measured(replace(figure, dataset=name), protocol) for name in self.run.loaded]
        values = [part.value for part in parts if isinstance(part.value, int | float)]
        if not parts or len(values) < len(parts):
            return Measured(reason="Not every data set has a result to average.")
        return Measured(fmean(values), hypot(*(part.sd or 0 for part in parts)) / len(parts))

    def _depends_on_best_point(self, figure: PrintedFigure) -> bool:
        """The best accuracy of a grid is stable from one shuffle to another; the point that has it is not."""
        algorithm = self.run.algorithms.get(self.paper.facts.label_of(figure.algorithm))
        if not algorithm or figure.parameters or self.run.protocols[0] != WHOLE_TABLE:
            return False
        is_tuned = algorithm["choose"] == "best_accuracy" and bool(algorithm["grid"])
        return is_tuned and figure.quantity in [*OF_REDUCTS, *algorithm["grid"]]
