"""The config of a sweep: a paper's algorithm, data and classifiers, under nested validation."""

import re
from pathlib import Path
from typing import Any

from rsbench.data.loading import availability
from rsbench.errors import InputError
from rsbench.experiment.config.document import typed_value
from rsbench.experiment.config.loading import load_config
from rsbench.papers.facts import Facts, read_facts
from rsbench.papers.paper import FACTS, SHIPPED
from rsbench.shipped import CONFIGS


def sweep_config(
    ranges: dict[str, str], sources: list[str], roles: dict[str, Any], costs: Path | None
) -> dict[str, Any]:
    """`ranges` has each parameter's values as typed. Paths become absolute, so that it can be saved."""
    facts, algorithm = _owner(set(ranges))
    printed = load_config(CONFIGS / facts.config).document.data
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
        "classifiers": [_as_printed(entry, facts) for entry in printed["classifiers"]],
    }
    prices = str(costs) if costs else printed.get("costs")
    return config | ({"costs": prices} if prices else {})


def _owner(parameters: set[str]) -> tuple[Facts, str]:
    """The paper that sweeps all these parameters, and its algorithm."""
    choices = []
    for facts in (read_facts(folder / FACTS) for folder in SHIPPED.values()):
        if facts.sweep and parameters and parameters <= set(facts.sweep.parameters):
            return facts, facts.sweep.algorithm
        if facts.sweep:
            options = ", ".join(f"--{name}" for name in facts.sweep.parameters)
            choices.append(f"{options} for {facts.sweep.algorithm}")
    raise InputError(f"give the values of one algorithm: {'; or '.join(choices)}")


def _as_printed(classifier: object, facts: Facts) -> object:
    """The classifier that the paper names, where the reproduction takes another for speed."""
    return next((printed for printed, ours in facts.classifiers.items() if ours == classifier), classifier)


def _is_path(source: str) -> bool:
    return not source.isidentifier() or Path(source).exists()


def _values(name: str, text: str) -> Any:
    """MATLAB users put spaces or semicolons between the values of a list."""
    return typed_value(re.sub(r"(?<=\d)[;\s]+(?=[-+.\d])", ",", text), f"--{name}")
