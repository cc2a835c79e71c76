"""The paper's worked example, on UCI's Iris."""

from rsbench.data.loading import load_dataset
from rsbench.model.labels import class_codes
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers.neighborhoods.neighborhood import Neighborhood, granularities

RADIUS = 0.01


def worked_example() -> dict[str, list]:
    """Each row of the example's tables under its name, as in printed/granularity_iris.csv."""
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
