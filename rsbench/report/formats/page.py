"""A report as HTML: its first page, and one for each section that is apart. Each holds its own images."""

from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from posixpath import normpath
from typing import TYPE_CHECKING
from urllib.parse import quote

from rsbench.report.document import Link, Paragraph, Report, Section
from rsbench.report.figure import Figure, width_of
from rsbench.report.formats.typesetting import Fit
from rsbench.report.language import Language
from rsbench.report.table import WIDEST, Table, without_repeats
from rsbench.results.folder import PAGE

if TYPE_CHECKING:
    from jinja2 import Template

# A screen's pixels to each point of a figure, whose type is made for print.
ZOOM = 1.7
# The width of a laptop's screen and of A4, in ems of a table's type; and that of the type, where Times is 1.
EMS, ARIAL = 78, 1.12
# The size at which a `Fit` pads its cells as page.css does, and the share of it that dense tables have.
SIZE, DENSE = 5.6, 0.86
# So few columns always fit, since their words wrap.
FEW_COLUMNS = 6
# A longer word, such as a path, may be broken anywhere.
LONGEST_WORD = 24
FILE_KINDS = {"tex": "LaTeX", "csv": "CSV", "md": "Markdown", "pdf": "PDF", "png": "PNG"}


@dataclass(frozen=True)
class Page:
    """What the template asks about one page. `files` are those of the folder, which it may link to."""

    report: Report
    path: str
    images: Mapping[Figure, bytes]
    files: Collection[str]

    @property
    def say(self) -> Language:
        return Language(self.report.language)

    @property
    def is_first(self) -> bool:
        return self.path == PAGE

    @property
    def all_sections(self) -> list[Section]:
        return [section for section in self.report.sections if section.items]

    @property
    def sections(self) -> list[Section]:
        return [section for section in self.all_sections if self.report.page_of(section) == self.path]

    @property
    def downloads(self) -> list[Link]:
        say = self.say
        titles = {
            "tables/tables.docx": say("Word: the set-up, tables and figures for a paper"),
            "tables/tables.tex": say("LaTeX: the same tables"),
            "tables/tables.xlsx": say("Excel: every table"),
            "setup.txt": say("Text: the set-up"),
        }
        return [Link(title, name) for name, title in titles.items() if name in self.files]

    def files_of(self, item: Table | Figure) -> list[Link]:
        stem = f"{'tables' if isinstance(item, Table) else 'figures'}/{self.report.stems[item]}"
        links = [Link(title, f"{stem}.{extension}") for extension, title in FILE_KINDS.items()]
        return [link for link in links if link.target in self.files]

    def href(self, target: str) -> str:
        """A link's target as seen from this page; "" if the report has nothing of that name."""
        if target.startswith("#"):
            target = self.report.address(target[1:])
        if not target:
            return ""
        path, mark, anchor = target.partition("#")
        if normpath(path) == self.path and anchor:
            return quote(mark + anchor, safe="#")
        return quote("../" * self.path.count("/") + target, safe="/#")

    def href_of(self, section: Section) -> str:
        page = self.report.page_of(section)
        return self.href(page if section.apart else f"{page}#{self.report.anchor(section)}")

    def image(self, figure: Figure) -> tuple[str, int]:
        """The PNG as an address, and the width at which to show it."""
        png = self.images[figure]
        return f"data:image/png;base64,{b64encode(png).decode()}", round(width_of(png) * ZOOM)


def to_pages(report: Report, images: Mapping[Figure, bytes], files: Collection[str] = ()) -> dict[str, str]:
    """Each page by its path. The first page comes last, since it marks a folder's report as whole."""
    paths = [report.page_of(section) for section in report.sections if section.apart and section.items]
    return {path: _template().render(page=Page(report, path, images, files)) for path in [*paths, PAGE]}


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("rsbench.report.formats", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests |= {"table": _is(Table), "figure": _is(Figure), "captioned": _is(Table, Figure)}
    environment.globals |= {"layout": _layout, "parts": _parts, "looks": _looks, "rows_of": without_repeats}
    return environment.get_template("page.html")


def _is(*kinds: type) -> Callable[..., bool]:
    return lambda item: isinstance(item, kinds)


def _parts(item: str | Link | Paragraph) -> list[Link]:
    parts = item.parts if isinstance(item, Paragraph) else [item]
    return [part if isinstance(part, Link) else Link(part, "") for part in parts]


def _layout(table: Table) -> tuple[bool, list[list[int]]]:
    """Whether a table needs smaller type, and its blocks of columns."""
    if len(table.widths) <= FEW_COLUMNS:
        return False, [list(range(len(table.widths)))]
    usual, dense = (Fit(table, EMS * SIZE, ARIAL, (), size, compact=True) for size in (SIZE, DENSE * SIZE))
    is_dense = len(dense.blocks) < len(usual.blocks)
    return is_dense, (dense if is_dense else usual).blocks


def _looks(table: Table) -> list[str]:
    """Each column's CSS class."""

    def look(column: int) -> str:
        if table.numeric[column]:
            return "n"
        words = (word for row in table.header + table.rows for word in row[column].text.split())
        if max(map(len, words), default=0) > LONGEST_WORD:
            return "long"
        return "prose" if table.widths[column] == WIDEST else "short"

    return [look(column) for column in range(len(table.widths))]
