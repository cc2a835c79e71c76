"""What any paper gets from its folder alone. A shipped paper's subclass adds its own layouts and claims."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pkgutil import resolve_name

import numpy as np

from rsbench.errors import InputError, listing
from rsbench.experiment.config.schema import AlgorithmEntry, Config
from rsbench.experiment.planning.algorithms import labels_of
from rsbench.papers.claims import BEATS_RULE, CANNOT_BE_TESTED, Claim, beats
from rsbench.papers.comparison import Comparison, Measured, Remark
from rsbench.papers.measuring import Measuring
from rsbench.papers.paper import Paper
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.run import LEAK_FREE, NESTED, Run, by_case
from rsbench.papers.tables import SideBySide
from rsbench.report import Figure, Table
from rsbench.report.statistics import win_tie_loss
from rsbench.report.view import View

ALL_ATTRIBUTES = "all_attributes"


class Review:
    """`example` is what `worked_example` gave when the paper was run."""

    # How its verdicts are reached.
    rules: tuple[str, ...] = (BEATS_RULE,)

    def __init__(self, paper: Paper, run: Run, example: Mapping[str, list]) -> None:
        self.paper, self.run, self.example = paper, run, example
        self.measuring = Measuring(paper, run)

    @classmethod
    def completed(cls, config: Config) -> Config:
        """The config with what the claims need: a control, all attributes, and the nested protocol."""
        algorithms = list(config.algorithms)
        labels = zip(labels_of(algorithms), algorithms, strict=True)
        candidates = list(dict.fromkeys(label for label, entry in labels if entry.name != ALL_ATTRIBUTES))
        if not config.control and len(candidates) != 1:
            example = f", one of {listing(candidates)}" if candidates else ""
            raise InputError(f"add the key `control`, with the algorithm that the paper proposes{example}")
        if not any(entry.name == ALL_ATTRIBUTES for entry in algorithms):
            algorithms.append(AlgorithmEntry(name=ALL_ATTRIBUTES))
        protocols = list(dict.fromkeys([*config.validation.protocol, NESTED]))
        validation = config.validation.model_copy(update={"protocol": protocols})
        control = config.control or candidates[0]
        return config.model_copy(
            update={"algorithms": algorithms, "validation": validation, "control": control}
        )

    @staticmethod
    def worked_example() -> dict[str, list]:
        return {}

    def figures(self) -> Iterable[PrintedFigure]:
        return self.paper.printed

    def measured(self, figure: PrintedFigure, protocol: str) -> Measured:
        return self.measuring.measured(figure, protocol)

    def remarks(self, figure: PrintedFigure) -> Iterable[Remark]:
        return self.measuring.remarks(figure)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        own = self.run.protocols[0]
        return [
            Comparison(
                figure,
                self.paper.facts.label_of(figure.algorithm),
                self.measured(figure, own),
                self.measured(figure, NESTED) if own != NESTED else Measured(),
                tuple(self.remarks(figure)),
            )
            for figure in self.figures()
        ]

    def items(self) -> Iterator[Table | Figure]:
        """A table for each quantity of each printed table."""
        groups: dict[tuple[str, str], list[Comparison]] = {}
        for each in self.comparisons:
            groups.setdefault((each.figure.table, each.figure.quantity), []).append(each)
        for (number, quantity), group in groups.items():
            judges = {each.figure.classifier for each in group}
            subject = self.quantity_title(quantity)
            if len(judges) == 1 and (judge := judges.pop()):
                subject += f" with {judge}"
            name = self._table_name(number, quantity)
            yield SideBySide(self.measuring, group).table(name, self.caption(f"Table {number}", subject))

    def claims(self) -> Iterator[Claim]:
        """Whether the control beats each rival, with each classifier, under each protocol."""
        run, facts = self.run, self.paper.facts
        rivals = [label for label in facts.compared or run.algorithms if label != run.control]
        for rival in rivals:
            for judge in run.judges:
                for protocol in run.protocols_with_leak_free:
                    yield self.control_beats(rival, judge, protocol)
        for method in dict.fromkeys(figure.algorithm for figure in self.paper.printed):
            if facts.label_of(method) not in run.algorithms:
                claim = f"{self.method_title(run.control)} beats {facts.title_of(method)}"
                why = f"The config has no algorithm {method}."
                yield from (Claim(claim, each, CANNOT_BE_TESTED, why) for each in run.protocols)

    def control_beats(self, rival: str, judge: str, protocol: str) -> Claim:
        run = self.run
        summary = run.summary(protocol)
        summary = summary[summary.classifier == judge]
        metric = run.results.manifest["metric"]
        if summary[metric].isna().all():  # a clusterer has no F1
            metric = "accuracy"
        scores = by_case(summary, ["dataset"], "algorithm", metric, [run.control, rival])
        unit = self.measuring.unit(metric)
        if unit.is_percent:
            scores *= 100
        is_papers_own = protocol == run.protocols[0]
        claim = beats(
            f"{self.method_title(run.control)} beats {self.method_title(rival)} in {unit.title.lower()} "
            f"with {judge}",
            protocol,
            scores[run.control],
            scores[rival],
            self._printed_record(rival, judge, metric, list(scores.index)) if is_papers_own else "",
        )
        claim = claim.shown_in(self._table_of_evidence(judge, metric, protocol))
        return claim.untestable(f"{rival} is only a stand-in.") if run.is_stand_in(rival) else claim

    def caption(self, number: str, subject: str) -> str:
        return f"{number} of {self.paper.name}. {subject}"

    def addition(self, subject: str) -> str:
        """The caption of something that the paper does not have."""
        return f"Beyond {self.paper.name}. {subject}"

    def quantity_title(self, quantity: str) -> str:
        unit = self.measuring.unit(quantity)
        return f"{unit.title} (%)" if unit.is_percent else unit.title

    def kind_of(self, figure: PrintedFigure) -> str:
        """Figures are tallied by kind, since a total would mix strict tests with lenient ones."""
        title = self.measuring.unit(figure.quantity).title
        return f"{title} at given parameters" if figure.parameters else title

    def method_title(self, label: str) -> str:
        facts = self.paper.facts
        if self.run.algorithms[label]["name"] == ALL_ATTRIBUTES:
            return "all attributes"
        return next((facts.title_of(name) for name in facts.methods if facts.label_of(name) == label), label)

    def of_table(self, number: object, *quantities: str) -> list[Comparison]:
        """A printed table's comparisons, without those of the sets that `--dataset` left out."""
        return [
            each
            for each in self.comparisons
            if each.figure.table == str(number)
            and each.figure.quantity in quantities
            and self.measuring.dataset(each.figure.dataset) in self.run.datasets
        ]

    def _table_name(self, number: str, quantity: str) -> str:
        quantities = {figure.quantity for figure in self.paper.printed if figure.table == number}
        name = f"{self.paper.key}_table_{number}"
        return f"{name}_{quantity}" if len(quantities) > 1 else name

    def _table_of_evidence(self, judge: str, metric: str, protocol: str) -> str:
        if protocol == LEAK_FREE:
            return f"{self.paper.key}_fall"
        if printed := self._printed_of(self.run.control, judge, metric):
            return self._table_name(printed[0].figure.table, metric)
        return View(self.run.results, protocol).name(metric, judge)

    def _printed_of(self, label: str, judge: str, metric: str) -> list[Comparison]:
        return [
            each
            for each in self.comparisons
            if (each.algorithm, each.figure.quantity) == (label, metric)
            and self.measuring.judge(each.figure.classifier) == judge
            and not each.figure.parameters
        ]

    def _printed_record(self, rival: str, judge: str, metric: str, datasets: list[str]) -> str:
        own, other = (
            {
                each.figure.dataset: float(each.figure.printed)
                for each in self._printed_of(label, judge, metric)
            }
            for label in (self.run.control, rival)
        )
        both = [name for name in datasets if name in own and name in other]
        if not both:
            return ""
        wins, ties, losses = win_tie_loss(*(np.array([side[name] for name in both]) for side in (own, other)))
        return f"As printed, it wins on {wins}, ties on {ties} and loses on {losses} of these sets."


def review_class(paper: Paper) -> type[Review]:
    """A user's folder never runs code."""
    return resolve_name(f"{__package__}.shipped.{paper.key}:REVIEW") if paper.is_shipped else Review
