"""A report: sections of paragraphs, tables and figures, and the address of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rsbench.report.figure import Figure
from rsbench.report.formulas import Formulas
from rsbench.report.naming import file_names
from rsbench.report.table import Table
from rsbench.results.folder import PAGE


@dataclass(frozen=True)
class Link:
    """`target` is `#NAME`, for a table, figure or section of this report, or a path from its folder."""

    text: str
    target: str


@dataclass(frozen=True)
class Paragraph:
    """Text with links in it. The parts are joined as they are."""

    parts: Sequence[str | Link]


Item = str | Link | Paragraph | Table | Figure


@dataclass(eq=False)
class Section:
    """A string is a paragraph of plain text. `name` is what links call the section; by default its title.

    A section that is `apart` has a page of its own, which the first page lists with its `summary`.
    """

    title: str
    items: list[Item]
    name: str = ""
    apart: bool = False
    summary: str = ""


@dataclass
class Report:
    """`main_tables` and `verdicts` are what a terminal shows; `setup` is the prose for a paper.

    `unlisted` tables get their own files, but no place on a page. `for_paper` names the tables and figures of
    the Word file and tables.tex; by default all. `parent` leads back to a page that sums up several reports.
    """

    title: str
    sections: list[Section]
    language: str = "en"
    main_tables: list[Table] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)
    setup: str = ""
    unlisted: list[Table] = field(default_factory=list)
    for_paper: list[str] | None = None
    parent: Link | None = None
    style: str = "plain"
    formulas: Formulas = field(default_factory=dict)

    @property
    def tables(self) -> list[Table]:
        return [item for section in self.sections for item in section.items if isinstance(item, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [item for section in self.sections for item in section.items if isinstance(item, Figure)]

    @property
    def paper_items(self) -> list[Table | Figure]:
        items: list[Table | Figure] = [*self.tables, *self.unlisted, *self.figures]
        if self.for_paper is None:
            return [item for item in items if item not in self.unlisted]
        return [item for name in dict.fromkeys(self.for_paper) for item in items if item.name == name]

    @cached_property
    def stems(self) -> dict[Table | Figure | Section, str]:
        """The file name of each table, figure and section, without its extension."""
        tables = [*self.tables, *self.unlisted]
        names = [
            *file_names(table.name for table in tables),
            *file_names(figure.name for figure in self.figures),
            *file_names(section.name or section.title for section in self.sections),
        ]
        return dict(zip([*tables, *self.figures, *self.sections], names, strict=True))

    def anchor(self, part: Table | Figure | Section) -> str:
        kind = "table" if isinstance(part, Table) else "figure" if isinstance(part, Figure) else "section"
        return f"{kind}-{self.stems[part]}"

    def page_of(self, section: Section) -> str:
        return f"pages/{self.stems[section]}.html" if section.apart else PAGE

    def address(self, name: str, folder: str = "") -> str:
        """The page and anchor of the table, or else figure or section, of that name; "" if there is none.

        Another report can link to it, given this one's `folder` as a path from its own.
        """
        address = self._addresses.get(name, "")
        return f"{folder}/{address}" if address and folder else address

    @cached_property
    def _addresses(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for kind in (Table, Figure):
            for section in self.sections:
                for item in section.items:
                    if isinstance(item, kind):
                        found.setdefault(item.name, f"{self.page_of(section)}#{self.anchor(item)}")
        for section in filter(lambda section: section.items, self.sections):
            found.setdefault(section.name or section.title, f"{self.page_of(section)}#{self.anchor(section)}")
        return found
