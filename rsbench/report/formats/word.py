"""The set-up, tables and figures for a paper in one Word file: three-line tables, and numbered captions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from io import BytesIO

from rsbench.report.document import Report
from rsbench.report.figure import Figure, width_of
from rsbench.report.formats.typesetting import PADDING, Fit, fitted
from rsbench.report.formulas import Formulas, runs, split
from rsbench.report.language import Language, one_line
from rsbench.report.styles import STYLES
from rsbench.report.table import Cell, Table, without_repeats

# In points: an A4 page, and the text between margins of 2 cm. Word counts in twentieths of them.
PAGE, USUAL_WIDTH, TWIPS = (595.3, 841.9), 482, 20
# Columns get a little more than they need in Times, in case the reader's font is wider.
TYPE_WIDTH = 1.03
# A table of up to this many rows stays on one page.
SHORT = 25
_POSITIONS = {"": "", "_": '<w:vertAlign w:val="subscript"/>', "^": '<w:vertAlign w:val="superscript"/>'}


def to_word(report: Report, images: Mapping[Figure, bytes]) -> bytes:
    from docx import Document
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls, qn
    from docx.shared import Pt, RGBColor

    width = max(STYLES[report.style].table_widths[1], USUAL_WIDTH)
    style = replace(
        STYLES[report.style], table_widths=(width, width), widest_table=width, type_width=TYPE_WIDTH
    )
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = map(Pt, PAGE)
    page.left_margin = page.right_margin = Pt((PAGE[0] - width) / 2)
    normal, caption = document.styles["Normal"], document.styles["Caption"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(10)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(1), 1
    caption.font.bold, caption.font.color.rgb = False, RGBColor(0, 0, 0)

    def add(xml: str) -> None:
        """The XML is written directly: python-docx's own cells take a hundred times as long."""
        document.element.body[-1:-1] = list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))

    say, writer = Language(report.language), _Writer(report.formulas)
    for text in filter(None, report.setup.split("\n\n")):
        add(_paragraph(writer.text(one_line(text)), '<w:spacing w:after="120"/><w:jc w:val="both"/>'))
    for number, table in enumerate((item for item in report.paper_items if isinstance(item, Table)), 1):
        add(writer.caption(say("Table"), number, table.caption, is_above=True))
        add(writer.table(fitted(table, style, report.formulas)))
    for number, figure in enumerate((item for item in report.paper_items if isinstance(item, Figure)), 1):
        holder = document.add_paragraph()
        holder.paragraph_format.keep_with_next, holder.paragraph_format.space_before = True, Pt(18)
        holder.add_run().add_picture(BytesIO(images[figure]), width=Pt(min(width, width_of(images[figure]))))
        add(writer.caption(say("Fig."), number, figure.full_caption, is_above=False))
    add(_paragraph(""))
    file = BytesIO()
    document.save(file)
    return file.getvalue()


@dataclass(frozen=True)
class _Writer:
    formulas: Formulas

    def text(self, text: str, size: float = 0, bold: bool = False) -> str:
        xml = []
        for piece, is_mathematics in split(text, self.formulas):
            if is_mathematics:
                xml += [_run(part, size, bold, position, part.isalpha()) for part, position in runs(piece)]
            else:
                xml.append(_run(piece, size, bold))
        return "".join(xml)

    def caption(self, kind: str, number: int, text: str, is_above: bool) -> str:
        """The number is a field, so Word counts on from the captions of the paper that it is pasted into."""
        counter = "Table" if is_above else "Figure"
        field = (
            f'<w:fldSimple w:instr=" SEQ {counter} \\* ARABIC ">{_run(str(number), bold=True)}</w:fldSimple>'
        )
        look = '<w:keepNext/><w:spacing w:before="360" w:after="80"/>' if is_above else "<w:keepLines/>"
        label = _run(f"{kind} ", bold=True) + field + _run(". ", bold=True)
        return _paragraph(label + self.text(text), f'<w:pStyle w:val="Caption"/>{look}')

    def table(self, fit: Fit) -> str:
        table, size = fit.table, fit.size
        notes = [self.text(table.remarks, size)] if table.remarks else []
        for note, mark in table.footnotes.items():
            notes.append(_run(mark, size, position="^") + self.text(f" {note}", size))
        blocks = _paragraph("").join(self._block(fit, block) for block in fit.blocks)
        return blocks + "".join(_paragraph(note, size=size) for note in notes)

    def _block(self, fit: Fit, block: list[int]) -> str:
        table = fit.table
        sides = {column: "right" if table.numeric[column] else "left" for column in block}
        headings, start = [], 0
        for cell, count in table.spans_in(block):
            rule = _rule("bottom", 4) if cell.text else ""
            headings.append(_cell(self._heading(fit, cell, block[start], count), "center", fit, rule, count))
            start += count
        titles = [
            _cell(self._heading(fit, table.header[-1][c], c), sides[c], fit, _rule("bottom", 4))
            for c in block
        ]
        rows = [f"<w:trPr><w:tblHeader/></w:trPr>{''.join(row)}" for row in (headings, titles) if row]
        for part in (table.rows, table.footer):
            for place, row in enumerate(without_repeats(part, table.stubs)):
                rule = _rule("top", 4) if part is table.footer and not place else ""
                cells = (_cell(self._content(fit, row[column]), sides[column], fit, rule) for column in block)
                rows.append(f"<w:trPr><w:cantSplit/></w:trPr>{''.join(cells)}")
        needed = [fit.widths[column] + 2 * PADDING for column in block]
        spare = min(8, (fit.width - sum(needed)) / len(block))
        widths = [int((width + spare) * TWIPS) for width in needed]
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        margin = f'w:w="{PADDING * TWIPS:.0f}" w:type="dxa"'
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
            f"<w:tblBorders>{_rule('top', 12)}{_rule('bottom', 12)}</w:tblBorders>"
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar><w:left {margin}/><w:right {margin}/>'
            f"</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
            f"{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
        )

    def _heading(self, fit: Fit, cell: Cell, first: int, count: int = 1) -> str:
        lines = (self.text(line, fit.size) for line in fit.heading(cell, first, count))
        return "<w:r><w:br/></w:r>".join(lines) + _run(fit.table.marks(cell), fit.size, position="^")

    def _content(self, fit: Fit, cell: Cell) -> str:
        (text, below), size = fit.parts(cell), fit.size
        xml = self.text(text, size, cell.bold) + _run(cell.rank_text, size, position="_")
        xml += _run(fit.table.marks(cell), size, position="^")
        if fit.table.signed and cell.number is not None:
            xml += _run(cell.sign or "\xa0", size)
        return xml + (f"<w:r><w:br/></w:r>{_run(below, size)}" if below else "")


def _cell(runs: str, side: str, fit: Fit, rule: str, span: int = 1) -> str:
    look = f'<w:gridSpan w:val="{span}"/>' if span > 1 else ""
    if rule:
        look += f"<w:tcBorders>{rule}</w:tcBorders>"
    if "<w:bottom" in rule:
        look += '<w:vAlign w:val="bottom"/>'
    keep = "<w:keepNext/>" if len(fit.table.rows) <= SHORT or "<w:bottom" in rule else ""
    paragraph = _paragraph(runs, f'{keep}<w:jc w:val="{side}"/>', fit.size)
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{paragraph}</w:tc>"


def _rule(side: str, eighths_of_a_point: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths_of_a_point}" w:color="000000"/>'


def _paragraph(runs: str, look: str = "", size: float = 0) -> str:
    """`size` is that of the paragraph's mark, which sets the least height of its lines."""
    return f"<w:p><w:pPr>{look}<w:rPr>{_size(size)}</w:rPr></w:pPr>{runs}</w:p>"


def _size(points: float) -> str:
    return f'<w:sz w:val="{2 * points:.0f}"/>' if points else ""


def _run(text: str, size: float = 0, bold: bool = False, position: str = "", italic: bool = False) -> str:
    if not text:
        return ""
    look = ("<w:b/>" if bold else "") + ("<w:i/>" if italic else "") + _size(size) + _POSITIONS[position]
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'
