"""The config of a sweep: a paper's algorithm, data and classifiers, under nested validation."""

import re
from pathlib import Path
from typing import Any

from rsbench.data.loading import availability
from rsbench.errors import InputError
from rsbench.experiment.config.document import typed_value
from rsbench.experiment.config.loading import load_config
from rsbench.shipped import CONFIGS

# The paper and the algorithm that each parameter belongs to.
OWNERS = {
    "delta": ("msds", "msds"),
    "k": ("fsiar", "fsiar"),
    "epsilon": ("fsiar", "fsiar"),
    "m": ("fsiar", "fsiar"),
    "radius": ("granularity", "neighborhood"),
}


def sweep_config(
    ranges: dict[str, str], sources: list[str], roles: dict[str, Any], costs: Path | None
) -> dict[str, Any]:
    """`ranges` has each parameter's values as typed. Paths become absolute, so that it can be saved."""
    owners = {OWNERS[name] for name in ranges}
    if len(owners) != 1:
        raise InputError(
            "give the values of one algorithm: --delta, or --radius, or any of --k, --epsilon and --m"
        )
    [(paper, algorithm)] = owners
    printed = load_config(CONFIGS / f"{paper}.yaml").document.data
    entries = {
        # A sweep is honest, so it leaves out the keys that restore a paper's leaks.
        entry["name"]: {key: entry[key] for key in ("name", "scales") if key in entry}
        for entry in ({"name": e} if isinstance(e, str) else e for e in printed["datasets"])
    }
    datasets = [
        entries.get(source, {"name": source})
        if availability(source) != "missing" or not _is_path(source)
        else {"path": str(Path(source).absolute())}
        for source in sources or [name for name in entries if availability(name) == "bundled"]
    ]
    config = {
        "datasets": [entry | roles for entry in datasets],
        "algorithms": [{"name": algorithm, **{name: _values(name, text) for name, text in ranges.items()}}],
        "classifiers": printed["classifiers"],
    }
    prices = str(costs) if costs else printed.get("costs")
    return config | ({"costs": prices} if prices else {})


def _is_path(source: str) -> bool:
    return not source.isidentifier() or Path(source).exists()


def _values(name: str, text: str) -> Any:
    """MATLAB users put spaces or semicolons between the values of a list."""
    return typed_value(re.sub(r"(?<=\d)[;\s]+(?=[-+.\d])", ",", text), f"--{name}")
