"""rsbench's side of a measurement: from unprepared arrays to the reducts."""

import rsbench
from rsbench.model.labels import class_codes
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable


def reducts(X, y, grid):
    """One point goes through `fit`. Several share their work, as they do in a run.

    Scaling is the literal min-max, as in every rival. A table that the reducer refuses gives None.
    """
    reducers = [
        rsbench.make_reducer(point["name"], outliers="keep", **{k: point[k] for k in point.keys() - {"name"}})
        for point in grid
    ]
    try:
        if len(reducers) == 1:
            found = [reducers[0].fit(X, y).reduct_]
        else:
            problem = Problem(InformationTable.of(X, outliers="keep"), class_codes(y)[0])
            found = type(reducers[0]).reduce_grid(problem, [reducer.checked() for reducer in reducers])
    except rsbench.InputError:
        return None
    return [{"selected": each.selected, "scales": each.scales, "ttc": each.ttc} for each in found]
