"""Rules as plain data: what a person reads, what a file stores, and all that a prediction needs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from rsbench.errors import InputError, listing
from rsbench.kernels.compiling import Floats
from rsbench.model.table import InformationTable, Schema
from rsbench.rules.conditions import Condition, FilledTable
from rsbench.rules.voting import CodedRules


class Rule(BaseModel):
    """If a row meets all `conditions`, the class `decision` gets `weight` votes.

    Attributes
    ----------
    covered, correct : how many training rows meet the conditions, and how many of those have that class.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    conditions: tuple[Condition, ...]
    decision: str
    weight: NonNegativeFloat
    covered: PositiveInt
    correct: NonNegativeInt
    support: float
    confidence: float

    def __str__(self) -> str:
        return f"{' and '.join(map(str, self.conditions)) or 'always'} → {self.decision}"


class RuleSet(BaseModel):
    """What a rule classifier has learned. `model_dump_json` and `model_validate_json` store and read it.

    Attributes
    ----------
    classes : the training rows of each class, in the order of the columns of `predict_proba`.
    fill : for each attribute that a rule uses, the number or category that a gap is taken for.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    rules: tuple[Rule, ...]
    classes: dict[str, PositiveInt]
    fill: dict[str, float | str]

    @classmethod
    def of(
        cls,
        coded: CodedRules,
        conditions: Sequence[Condition],
        classes: dict[str, int],
        fill: Mapping[str, float | str],
    ) -> Self:
        names, n_rows = list(classes), sum(classes.values())
        listed = [conditions[number] for number in coded.conditions.tolist()]
        facts = (coded.classes, coded.weights, coded.covered, coded.correct)
        rules = tuple(
            Rule(
                conditions=tuple(listed[start:stop]),
                decision=names[label],
                weight=weight,
                covered=covered,
                correct=correct,
                support=covered / n_rows,
                confidence=correct / covered,
            )
            for (start, stop), label, weight, covered, correct in zip(
                pairwise(coded.starts.tolist()), *(fact.tolist() for fact in facts), strict=True
            )
        )
        used = {condition.attribute for condition in listed}
        return cls(rules=rules, classes=classes, fill={name: fill[name] for name in fill if name in used})

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for number, rule in enumerate(self.rules, 1):
            if rule.decision not in self.classes:
                raise ValueError(f"rule {number} gives {rule.decision!r}, which is not among the classes")
            for condition in rule.conditions:
                kind = float if condition.equals is None else str
                if not isinstance(self.fill.get(condition.attribute), kind):
                    raise ValueError(
                        f"rule {number} tests {condition.attribute!r}, which has no fill of its kind"
                    )
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """The name of each row's class. `X` needs only the columns that the rules use, in any order."""
        return np.array(list(self.classes), dtype=object)[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        numbers: dict[Condition, int] = {}
        listed = [numbers.setdefault(each, len(numbers)) for rule in self.rules for each in rule.conditions]
        labels = {name: label for label, name in enumerate(self.classes)}
        coded = CodedRules(
            conditions=np.array(listed, dtype=np.int64),
            lengths=np.array([len(rule.conditions) for rule in self.rules], dtype=np.int64),
            classes=np.array([labels[rule.decision] for rule in self.rules], dtype=np.int64),
            weights=np.array([rule.weight for rule in self.rules]),
            covered=np.array([rule.covered for rule in self.rules], dtype=np.int64),
            correct=np.array([rule.correct for rule in self.rules], dtype=np.int64),
        )
        table = FilledTable(self._table(X, list(numbers)), self.fill)
        return coded.shares(list(numbers), table, np.array(list(self.classes.values())))

    def _table(self, X: pd.DataFrame, conditions: list[Condition]) -> InformationTable:
        if missing := [name for name in self.fill if name not in X.columns]:
            raise InputError(f"the table lacks columns that the rules use: {listing(missing)}")
        known = {name: {value} for name, value in self.fill.items() if isinstance(value, str)}
        for condition in conditions:
            if condition.equals is not None:
                known[condition.attribute].add(condition.equals)
        categories = tuple(tuple(sorted(known[name])) if name in known else None for name in self.fill)
        schema = Schema(tuple(self.fill), categories)
        if not self.fill:
            return InformationTable(schema, np.empty((0, len(X))))
        return InformationTable.like(schema, X[list(self.fill)])
