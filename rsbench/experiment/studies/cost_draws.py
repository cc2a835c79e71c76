"""The whole table's reducts, over repeated draws of costs."""

import pandas as pd

from rsbench.execution.scheduler import Scheduler
from rsbench.experiment.choosing import cheapest, first_failure, succeeded
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.records import reduct_rows
from rsbench.experiment.reducing import Fit, find_reducts


def cost_draws_table(plan: Plan, scheduler: Scheduler) -> pd.DataFrame:
    draws = plan.config.cost_draws
    if not draws:
        return pd.DataFrame()
    drawn = [
        (distribution, draw, dataset.with_drawn_costs(distribution, draw))
        for distribution in draws.distributions
        for dataset in plan.datasets
        for draw in range(1, draws.count + 1)
    ]
    fits = {
        Fit(dataset, algorithm, dataset.whole): {"distribution": distribution, "draw": draw}
        for distribution, draw, dataset in drawn
        for algorithm in plan.priced_anew_on(dataset.name)
    }
    rows = []
    for fit, grid in find_reducts(fits, scheduler, "Drawing costs").items():
        best = None if first_failure(grid) else cheapest(succeeded(grid))
        rows += [
            row | fits[fit] | {"chosen": point == best} for point, row in enumerate(reduct_rows(fit, grid))
        ]
    return pd.DataFrame(rows)
