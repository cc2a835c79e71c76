"""Reads one CSV file with rsbench or with pandas, and prints the processor time and what was read."""

import json
import sys
from time import process_time

import pandas as pd


def timed(reader, path):
    if reader == "pandas":
        start = process_time()
        table = pd.read_csv(path)
        return process_time() - start, table.drop(columns="class")
    import chardet  # noqa: F401  # Reading would import it, on the clock.

    from rsbench.data.reading.files import read_dataset

    start = process_time()
    dataset = read_dataset(path)
    return process_time() - start, dataset.X


if __name__ == "__main__":
    seconds, X = timed(*sys.argv[1:])
    sample = X.iloc[:1000, -100:]
    facts = [*X.shape, int(sample.isna().sum().sum()), int(sample.nunique().sum())]
    total = float(sample.select_dtypes("number").abs().sum().sum())
    print(json.dumps({"seconds": seconds, "facts": facts, "sum": total}))
