"""A printed figure beside ours, and the judgement of the difference."""

from dataclasses import dataclass
from typing import NamedTuple

from rsbench.papers.printed import PrintedFigure

EQUAL, WITHIN, DIFFERS = "equal", "within spread", "differs"
NOT_INDEPENDENT, NOT_COMPARABLE, NO_RESULT = "not independent", "not comparable", "no result"
# Only these say anything about the paper.
EVIDENCE = (EQUAL, WITHIN, DIFFERS)
JUDGEMENTS = (*EVIDENCE, NOT_INDEPENDENT, NOT_COMPARABLE, NO_RESULT)
RULE = (
    "Equal: to the printed digits. Within spread: within our standard deviation from fold to fold, which is "
    "a lenient test. Not independent: it repeats another figure, or our reading was fitted to it. "
    "Not comparable: equality cannot be expected. comparison.csv gives each reason."
)


class Measured(NamedTuple):
    """Our figure, in the printed one's unit. Where there is no `value`, there is a `reason`."""

    value: float | str | None = None
    sd: float | None = None
    reason: str = ""


class Remark(NamedTuple):
    """A note on a comparison, and the judgement that it forces, if any."""

    note: str
    judgement: str | None = None


@dataclass(frozen=True)
class Comparison:
    """`ours` is from the config's `algorithm` under the paper's protocol. Both figures keep its data."""

    figure: PrintedFigure
    algorithm: str
    ours: Measured
    nested: Measured
    remarks: tuple[Remark, ...] = ()

    @property
    def judgement(self) -> str:
        if self.ours.value is None:
            return NO_RESULT
        if forced := [remark.judgement for remark in self.remarks if remark.judgement]:
            return forced[0]
        if isinstance(self.ours.value, str):
            return EQUAL if self._is_same_list(self.ours.value) else DIFFERS
        if self._rounds_to_printed(self.ours.value):
            return EQUAL
        distance = abs(self.ours.value - float(self.figure.printed))
        return WITHIN if distance <= (self.ours.sd or 0) else DIFFERS

    @property
    def note(self) -> str:
        return " ".join(filter(None, [self.ours.reason, *(remark.note for remark in self.remarks)]))

    def as_row(self) -> dict[str, str]:
        """A row of comparison.csv."""
        figure = self.figure
        return {
            "table": figure.table,
            "dataset": figure.dataset,
            "method": figure.algorithm,
            "classifier": figure.classifier,
            "quantity": figure.quantity,
            "printed": figure.printed,
            "ours": self._text(self.ours.value),
            "note": self.note,
            "judgement": self.judgement,
            "spread": self._text(self.ours.sd or None),
            "ours_nested": self._text(self.nested.value),
            "printed_sd": figure.printed_sd,
            "algorithm": self.algorithm,
            "parameters": " ".join(f"{name}={value}" for name, value in figure.parameters.items()),
        }

    def _is_same_list(self, ours: str) -> bool:
        """A paper may list attributes in the order in which they were chosen."""
        if self.figure.quantity == "attributes":
            return sorted(ours.split()) == sorted(self.figure.printed.split())
        return ours == self.figure.printed

    def _rounds_to_printed(self, value: float) -> bool:
        """The digits that were lost may have been any."""
        step = 10.0**-self.figure.digits
        excess = value - float(self.figure.printed)
        return -step / 2 <= excess <= step * (10**self.figure.digits_lost - 0.5)

    def _text(self, value: float | str | None) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return f"{round(value, max(self.figure.digits + 1, 2)):.10g}"
