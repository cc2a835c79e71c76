"""Data for tests."""

import json
import os
from pathlib import Path

import pytest

from rsbench.data.loading import availability, load_as_published

REFERENCE = Path(__file__).parent / "reference"


def reference(name):
    return json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))


def supplied(name):
    """A file under RSBENCH_DATA. Without it the test is skipped."""
    path = Path(os.environ.get("RSBENCH_DATA", "nowhere")) / name
    if not path.exists():
        pytest.skip(f"needs {name} in RSBENCH_DATA")
    return path


def public_set(name):
    """X and y of a public set, as plain numbers and text. Without a local copy the test is skipped."""
    if availability(name) not in ("bundled", "RSBENCH_DATA"):
        pytest.skip(f"needs {name}.csv in RSBENCH_DATA")
    dataset = load_as_published(name)
    X = dataset.X.astype(dict.fromkeys(dataset.X.select_dtypes("category"), object))
    return X, dataset.y.astype(int) if dataset.y.str.fullmatch(r"-?\d+").all() else dataset.y
