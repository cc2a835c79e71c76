"""From stored results to statistics, tables, figures and a page. Nothing here fits a model."""

from rsbench.report.building import build_report
from rsbench.report.document import Link, Paragraph, Report, Section
from rsbench.report.figure import Chart, Figure, HeatMap, RankDiagram, Series, charts, heat_maps
from rsbench.report.formats.terminal import print_table
from rsbench.report.options import Options
from rsbench.report.pivot import Quantity, pivot
from rsbench.report.table import Cell, Table, Verdict
from rsbench.report.writing import single_page, write_report

__all__ = [
    "Cell",
    "Chart",
    "Figure",
    "HeatMap",
    "Link",
    "Options",
    "Paragraph",
    "Quantity",
    "RankDiagram",
    "Report",
    "Section",
    "Series",
    "Table",
    "Verdict",
    "build_report",
    "charts",
    "heat_maps",
    "pivot",
    "print_table",
    "single_page",
    "write_report",
]
