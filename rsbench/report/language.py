"""The report's words. They are written in English where they are used; chinese.toml translates them."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(files("rsbench.report").joinpath("chinese.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Language:
    """Call it with an English template and its values: `say("{n} folds", n=10)`."""

    code: str = "en"

    def __call__(self, template: str, **values: object) -> str:
        return self.term(template).format(**values)

    def term(self, text: str) -> str:
        """Text that is no template, such as a metric's title, translated where that is possible."""
        return chinese().get(text, text) if self.code == "zh" else text

    def series(self, names: Iterable[object], most: int | None = None) -> str:
        """As in prose: `a, b and c`, or `a, b and 7 more`."""
        say, texts = self, [*map(str, names)]
        if most and len(texts) > most + 1:
            return say("{names} and {count} more", names=say.list(texts[:most]), count=len(texts) - most)
        if len(texts) < 2:
            return say.list(texts)
        return say("{names} and {last}", names=say.list(texts[:-1]), last=texts[-1])

    def ordinal(self, number: int) -> str:
        if self.code == "zh":
            return f"第 {number}"
        ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}"

    def list(self, names: Iterable[object]) -> str:
        return ("、" if self.code == "zh" else ", ").join(map(str, names))

    def paragraph(self, sentences: Iterable[str]) -> str:
        return ("" if self.code == "zh" else " ").join(sentences)


ENGLISH = Language()


def has_chinese(text: str) -> bool:
    return max(text, default="") >= "\u2e80"


_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " ")


def one_line(text: str) -> str:
    """Text without the control characters that would steer a terminal, end a row or spoil XML."""
    return text.translate(_CONTROLS)
