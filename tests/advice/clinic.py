"""A table whose class needs `age`, and `scan` or its cheap near-twin `assay`; a fever ward is apart."""

import numpy as np
import pandas as pd

from tests.cli.typed import write

PRICED = "reduce clinic.csv --costs prices.csv --jobs 1 --set folds=3"


def clinic(name="clinic.csv", rows=150, seed=0):
    random = np.random.default_rng(seed)
    scan, age = random.random(rows).round(3), random.integers(20, 80, rows)
    ward = random.choice(["east", "fever", "north", "=south"], rows)
    table = pd.DataFrame(
        {
            "scan": scan,
            "assay": (10 * scan - 5 + random.random(rows) / 20).round(2),
            "age": age,
            "ward": ward,
            "noise": random.random(rows).round(3),
            "class": np.where(ward == "fever", "感染", np.where(scan + age / 60 > 1.33, "ill", "well")),
        }
    )
    write(name, table.to_csv(index=False))
    write("prices.csv", "attribute,price\nscan,300\nassay,20\nage,5\nward,2\nnoise,0.1\n")
    return table
