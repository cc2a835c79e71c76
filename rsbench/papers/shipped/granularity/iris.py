"""The paper's worked example, on UCI's Iris."""

from collections.abc import Mapping

from rsbench.data.loading import load_dataset
from rsbench.model.labels import class_codes
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.papers.comparison import Measured
from rsbench.papers.printed import PrintedFigure
from rsbench.reducers.neighborhoods.neighborhood import Neighborhood, granularities

RADIUS = 0.01
KINDS = {"granularity": "Granularity", "attributes": "Reduct", "ndi": "NDI"}


def worked_example() -> dict[str, list]:
    """Our figures for each row of the example's tables, under the row's name."""
    iris = load_dataset("iris")
    problem = Problem(InformationTable.of(iris.X), class_codes(iris.y)[0])
    overall, by_class = granularities(problem, RADIUS)
    reduct = Neighborhood(radius=RADIUS, search="local").reduce(problem)
    return {
        "all rows": overall.tolist(),
        **{f"class {number}": row for number, row in enumerate(by_class.tolist(), 1)},
        "reduct": [" ".join(f"a{attribute + 1}" for attribute in reduct.selected)],
        **{f"NDI after step {number}": [step.value] for number, step in enumerate(reduct.steps, 1)},
    }


def measured(example: Mapping[str, list], figure: PrintedFigure) -> Measured:
    """iris.csv names a granularity by its row and attribute, as in `class 1 a2`."""
    if figure.quantity == "granularity":
        row, _, attribute = figure.algorithm.rpartition(" a")
        return Measured(example[row][int(attribute) - 1])
    [value] = example[figure.algorithm]
    return Measured(value.replace("a", "") if figure.quantity == "attributes" else value)
