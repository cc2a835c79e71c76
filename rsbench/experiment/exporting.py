"""The folds as files, for algorithms that run elsewhere, as in MATLAB."""

import io

import numpy as np
import pandas as pd
from scipy.io import savemat

from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.imported import folds_id
from rsbench.results.folder import Folder, to_csv


def export_folds(datasets: list[PlannedDataset], stems: list[str], folder: Folder) -> None:
    """Write each data set's folds as `<stem>_folds.csv` and, with its table, as `<stem>.mat`."""
    for dataset, stem in zip(datasets, stems, strict=True):
        table, labels = dataset.table.conditions, dataset.table.labels
        folds = np.zeros((len(table), dataset.validation.repeats), dtype=int)
        for split in dataset.folds:
            folds[split.test, split.repeat - 1] = split.fold
            folds[split.unused, split.repeat - 1] = -1
        by_row = {"row": np.arange(len(table)) + 1, "class": np.array(dataset.classes)[labels]}
        ids = [folds_id(dataset, repeat) for repeat in range(1, folds.shape[1] + 1)]
        for repeat, (column, name) in enumerate(zip(folds.T, ids, strict=True), 1):
            by_row |= {f"repeat_{repeat}": column, f"folds_id_{repeat}": np.full(len(table), name)}
        folder.write(f"{stem}_folds.csv", to_csv(pd.DataFrame(by_row)))
        variables = {
            "X": table.cells[table.schema.finest].T,
            "y": labels[:, None] + 1.0,
            "folds": folds.astype(float),
            "folds_id": np.array(ids, dtype=object),
            "nominal": table.schema.nominal[table.schema.finest],
            "names": np.array(dataset.names, dtype=object),
            "costs": [dataset.prices.cost(attribute) for attribute in range(len(dataset.names))],
        }
        savemat(content := io.BytesIO(), variables, do_compression=True)
        folder.write(f"{stem}.mat", content.getvalue())
