"""Accuracy when the training rows are damaged."""

import pandas as pd

from rsbench.execution.scheduler import Scheduler
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.protocols import cross_validate, trials_of
from rsbench.experiment.records import Records


def noise_table(plan: Plan, scheduler: Scheduler) -> pd.DataFrame:
    """Always nested: a reduct of the whole table would never see the noise of the training rows."""
    frames = []
    for noise in plan.noises():
        trials = trials_of(plan, "nested", noise if noise.level else None)
        evaluations = cross_validate(trials, scheduler)
        own = [evaluation for evaluation in evaluations if not evaluation.trial.algorithm.imported]
        frames.append(Records(own, plan.metrics).summary.assign(kind=noise.kind, level=noise.level))
    return pd.concat(frames) if frames else pd.DataFrame()
