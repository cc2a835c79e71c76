"""The league's published page, from its shipped results."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rsbench.league.budget import BUDGET
from rsbench.league.planning import LEFT_OUT, league_config
from rsbench.league.standings import (
    ALL_ATTRIBUTES,
    ANCHORS,
    DUEL,
    KINDS,
    MEANING,
    STANDING,
    TESTS,
    Standings,
    label_cell,
    names,
    number,
)
from rsbench.league.stored import League
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.registry import reducer_class
from rsbench.report import Cell, Chart, Figure, RankDiagram, Report, Section, Series, Table, statistics
from rsbench.report.document import Item

_SPEEDS = {0.01: "< 10 ms", 0.1: "< 0.1 s", 1: "< 1 s", 10: "< 10 s"}


@dataclass(frozen=True)
class Page:
    league: League

    @cached_property
    def nested(self) -> Standings:
        return self._under("nested")

    @cached_property
    def whole_table(self) -> Standings:
        return self._under("whole_table")

    @cached_property
    def rise(self) -> pd.Series:
        """How many points each reducer's mean accuracy is higher under `whole_table`."""
        return self.whole_table.means.accuracy - self.nested.means.accuracy

    def report(self) -> Report:
        findings = list(self._findings())
        sections: dict[str, list[Item]] = {
            "Findings": [*findings, self._overview()],
            "The table": [self._table(self.nested, "league", "The league")],
            "Significance": list(self._significance()),
            "Accuracy against size": list(self._sizes()),
            "By kind of table": [self._places(), *map(self._of_kind, KINDS)],
            "The rise under whole_table": [self._rises()],
            "Each data set": [self._each_set()],
            "Rules": list(self._rules()),
        }
        return Report(
            "The league", [Section(title, items) for title, items in sections.items()], verdicts=findings
        )

    def _under(self, protocol: str) -> Standings:
        summary = self.league.tables["summary"]
        return Standings(summary[summary.protocol == protocol])

    def _findings(self) -> Iterator[str]:
        nested, rise = self.nested, self.rise.drop(list(ANCHORS))
        sets, algorithms = nested.accuracy.shape
        yield (
            f"Of {algorithms - len(ANCHORS)} reducers and two anchors on {sets} data sets, "
            f"the best mean ranks are those of {names(nested.order[:5])}."
        )
        for anchor in ANCHORS:
            duels = {label: duel for label, duel in nested.duels(anchor).items() if label not in ANCHORS}
            better = [label for label, duel in duels.items() if duel.is_lost]
            worse = sum(duel.is_won for duel in duels.values())
            yield (
                f"Significantly more accurate than {anchor}, which keeps {nested.means.kept[anchor]:.0f}% of "
                f"the attributes: {names(better)}. Significantly less accurate: {worse} of {len(duels)}."
            )
        yield (
            f"Under whole_table, the reducers' accuracy moves by {rise.min():+.1f} to {rise.max():+.1f} "
            f"points, and by {rise.median():+.1f} at the median, because test rows enter the choice."
        )
        duels = self.whole_table.duels(ALL_ATTRIBUTES)
        better = [label for label, duel in duels.items() if duel.is_lost]
        yield f"Under whole_table, these seem to beat {ALL_ATTRIBUTES} significantly: {names(better)}."

    def _overview(self) -> Figure:
        order, means = self.nested.order, self.nested.means
        everything = means.accuracy[ALL_ATTRIBUTES]
        leads = [
            Series(label, order, (standings.means.accuracy[order] - everything).tolist(), "points")
            for label, standings in {
                "nested": self.nested,
                "whole_table (optimistic)": self.whole_table,
            }.items()
        ]
        kept = [Series("", order, means.kept.tolist(), "points")]
        panels = [
            Chart("Accuracy", "", "Points above all attributes", leads),
            Chart("Size", "", "Attributes kept (%)", kept),
        ]
        caption = (
            f"Means over {len(self.nested.accuracy)} data sets and the classifiers, in order of mean rank"
        )
        return Figure("league", caption, panels)

    def _table(self, standings: Standings, name: str, caption: str) -> Table:
        duels, times = standings.duels(ALL_ATTRIBUTES), self.league.tables["times"]
        seconds = times[times.dataset.isin(standings.accuracy.index)].groupby("algorithm").cpu_seconds
        usual, slowest = seconds.median(), seconds.max()
        rows = [
            [
                _label(label),
                *standings.cells(label),
                number(standings.means["size"][label]),
                number(standings.means.stability[label], 2),
                _speed(usual[label]),
                _speed(slowest[label]),
                *(duels[label].reversed().cells() if label in duels else [Cell("–")] * len(DUEL)),
            ]
            for label in standings.order
        ]
        own = ["Reducer", *STANDING, "Median size", "Stability", "Median time", "Longest time"]
        header = [[""] * len(own) + ["Against all attributes"] * len(DUEL), [*own, *DUEL]]
        notes = [
            MEANING,
            "Stability is Nogueira's index of the folds' reducts, averaged where it is defined: 1 for one "
            "reduct in every fold, and about 0 for chance.",
            "A time is the CPU time of one thread for the whole grid on one training fold, without the "
            "classifiers. It compares these programs, not the methods.",
            TESTS,
        ]
        return Table(name, caption, header, rows, notes=notes)

    def _of_kind(self, kind: str) -> Table:
        standings = self.nested.of_kind(kind)
        count = len(standings.accuracy)
        table = self._table(standings, kind, f"The league on the {count} {kind} sets")
        if count < standings.sets_needed:
            table.notes.append(
                f"With so many rivals, {count} sets are too few for any difference to be shown."
            )
        return table

    def _significance(self) -> Iterator[Item]:
        nested = self.nested
        sets, algorithms = nested.accuracy.shape
        difference = statistics.critical_difference(algorithms, sets)
        test = statistics.friedman(nested.accuracy.to_numpy())
        yield (
            f"Iman and Davenport's test of equal mean ranks gives {statistics.p_text(test.f_p)}. "
            f"By Nemenyi's test, two mean ranks differ if they are {difference:.1f} or more apart."
        )
        caption = "Mean ranks, with a bar over reducers that Nemenyi's test does not tell apart"
        yield Figure(
            "critical_difference", caption, [RankDiagram(nested.means["rank"].to_dict(), difference)]
        )
        rows = []
        for label in nested.order:
            duels = nested.duels(label)
            won, lost = (
                sum(duel.is_won for duel in duels.values()),
                sum(duel.is_lost for duel in duels.values()),
            )
            best = [rival for rival, duel in duels.items() if duel.is_lost][:3]
            rows.append([_label(label), Cell(str(won), won), Cell(str(lost), lost), Cell(", ".join(best))])
        header = ["Reducer", "Beats", "Is beaten by", "The best placed of those"]
        notes = [TESTS, "Each row is corrected by itself, so two rows can disagree on a close pair."]
        yield Table("significance", "Significant differences in accuracy", [header], rows, notes=notes)

    def _sizes(self) -> Iterator[Item]:
        parts = {"all": self.nested} | {kind: self.nested.of_kind(kind) for kind in KINDS}
        panels, rows = [], []
        for kind, standings in parts.items():
            means, unbeaten = standings.means, standings.unbeaten()
            series = [
                Series(group, members.kept.tolist(), members.accuracy.tolist(), "points")
                for group, members in means.groupby(_group)
            ]
            line = Series(
                "Best at each size", means.kept[unbeaten].tolist(), means.accuracy[unbeaten].tolist(), "steps"
            )
            panels.append(Chart(f"{kind} sets", "Attributes kept (%)", "Accuracy (%)", [*series, line]))
            rows += [
                [Cell(kind), _label(label), number(means.kept[label]), number(means.accuracy[label])]
                for label in unbeaten
            ]
        yield Figure(
            "accuracy_against_size", "Mean accuracy against the mean share of attributes kept", panels
        )
        caption = "The reducers that no other surpasses in accuracy without keeping more"
        note = "These are picked by their means, with no test, so the list owes something to luck."
        header = ["Sets", "Reducer", "Kept (%)", "Accuracy (%)"]
        yield Table("accuracy_against_size", caption, [header], rows, stubs=2, notes=[note])

    def _places(self) -> Table:
        nested = self.nested
        kinds = {kind: nested.of_kind(kind) for kind in KINDS}
        classifiers = {name: nested.of_classifier(name) for name in nested.summary.classifier.unique()}
        parts = [nested, *kinds.values(), *classifiers.values()]
        header = [
            ["", "", *["Kind of table"] * len(kinds), *["Classifier"] * len(classifiers)],
            [
                "Reducer",
                "Overall",
                *(f"{kind} ({len(part.accuracy)})" for kind, part in kinds.items()),
                *classifiers,
            ],
        ]
        rows = [
            [_label(label), *(number(part.means.place[label], 0) for part in parts)] for label in nested.order
        ]
        return Table("places", "Places by kind of table and by classifier", header, rows, notes=[MEANING])

    def _rises(self) -> Table:
        by_kind = [
            self.whole_table.of_kind(kind).means.accuracy - self.nested.of_kind(kind).means.accuracy
            for kind in KINDS
        ]
        rows = [
            [
                _label(label),
                number(self.nested.means.accuracy[label]),
                number(self.whole_table.means.accuracy[label]),
                *(number(rise[label], sign="+") for rise in (self.rise, *by_kind)),
            ]
            for label in self.nested.order
        ]
        header = [
            ["", "Accuracy (%)", "Accuracy (%)", *["Rise (points)"] * (1 + len(KINDS))],
            ["Reducer", "nested", "whole_table", "all", *KINDS],
        ]
        note = (
            "Under whole_table the reducts are found on all rows, and the grid point is chosen by the very "
            "folds that score it. The folds are the same under both protocols."
        )
        return Table("whole_table", "How far accuracy rises under whole_table", header, rows, notes=[note])

    def _each_set(self) -> Table:
        accuracy = 100 * self.nested.accuracy
        rows = [[_label(label), *map(number, accuracy[label])] for label in self.nested.order]
        caption = "Nested accuracy (%) on each data set, averaged over the classifiers"
        return Table("accuracy", caption, [["Reducer", *accuracy.index]], rows)

    def _rules(self) -> Iterator[str]:
        config = league_config()
        classifiers = names([entry.name for entry in config.classifiers])
        yield (
            f"Every reducer has the same {config.validation.folds} stratified folds of each set. Its reducts "
            f"are judged by {classifiers}, which are not tuned, and get the values, never bins. "
            "Under nested validation no choice sees a test row."
        )
        yield (
            f"A reducer is tuned over at most {BUDGET} points of its usual grid, and a ranking over {BUDGET} "
            "values of k. So a paper's finer grid may do better. Every attribute costs the same. "
            "configs/league.yaml has the grids, and docs/league.md the rules behind them."
        )
        yield from (f"{name} is left out, since {reason}." for name, reason in LEFT_OUT.items())
        versions = [f"{name} {version}" for name, version in self.league.libraries.items()]
        yield f"The results were computed with {names(versions)}."


def _label(name: str) -> Cell:
    return label_cell(name, reducer_class(name).stands_in_for)


def _group(name: str) -> str:
    reducer = reducer_class(name)
    if name in ANCHORS:
        return name
    if not reducer.supervised:
        return "Without the class"
    return "Rankings" if issubclass(reducer, Ranking) else "Searches"


def _speed(seconds: float) -> Cell:
    return Cell(next((text for limit, text in _SPEEDS.items() if seconds < limit), "10 s or more"))
