"""From stored predictions to each fold's metrics, and from the folds to means."""

from collections.abc import Sequence
from math import nan

import numpy as np
import pandas as pd

from rsbench.evaluation.metrics import Metric
from rsbench.evaluation.prediction import Prediction
from rsbench.results.schema import PAIRING

GRID_POINT = [*PAIRING, "classifier", "parameters"]
HEADLINE = [*PAIRING, "classifier"]


def with_metrics(
    folds: pd.DataFrame, predictions: Sequence[Prediction], metrics: Sequence[Metric]
) -> pd.DataFrame:
    """The folds, with a column for each metric. Each distinct prediction is scored once."""
    numbers = folds.prediction.fillna(len(predictions)).to_numpy(dtype=np.int64)
    columns = {metric.name: np.array([*map(metric.of, predictions), nan])[numbers] for metric in metrics}
    return folds.assign(**columns)


def with_means(
    rows: pd.DataFrame,
    keys: list[str],
    folds: pd.DataFrame,
    predictions: Sequence[Prediction],
    metrics: Sequence[Metric],
    sizes: Sequence[str] = (),
) -> pd.DataFrame:
    """`rows`, with the mean and sd of each measure over those `folds` that have the same `keys`.

    The grid points of one fold are averaged first. A row that is not ok gets no figure.
    """
    measures = [*(metric.name for metric in metrics), *sizes]
    folds = folds[folds.status == "ok"].astype(dict.fromkeys(measures, float))
    by_fold = folds.groupby([*keys, "repeat", "fold"], sort=False)[measures].mean().groupby(keys, sort=False)
    means, spreads = by_fold.mean(), by_fold.std()
    if folds.pooled.any():
        by_repeat = _pooled(folds[folds.pooled], keys, predictions, metrics).groupby(keys, sort=False)
        for frame, pooled in ((means, by_repeat.mean()), (spreads, by_repeat.std())):
            frame.loc[pooled.index, pooled.columns] = pooled
    # Rounded, so that ten equal costs have that cost as their mean and 0 as their sd.
    figures = means.join(spreads.add_suffix("_sd")).round(12)
    merged = rows.join(figures, on=keys)
    merged.loc[merged.status != "ok", figures.columns] = nan
    return merged


def _pooled(
    folds: pd.DataFrame, keys: list[str], predictions: Sequence[Prediction], metrics: Sequence[Metric]
) -> pd.DataFrame:
    """Each repeat's metrics on the test rows of all its folds together, and averaged over its grid points."""
    folds = folds.assign(place=folds.groupby([*keys, "repeat", "fold"]).cumcount())
    numbers = folds.groupby([*keys, "repeat", "place"], sort=False).prediction.agg(list)
    together = (Prediction.pooled([predictions[int(number)] for number in each]) for each in numbers)
    values = [{metric.name: metric.of(prediction) for metric in metrics} for prediction in together]
    return pd.DataFrame(values, numbers.index).groupby([*keys, "repeat"], sort=False).mean()
