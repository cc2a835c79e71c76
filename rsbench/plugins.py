"""The one door for users' own reducers, classifiers, clusterers and metrics."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import cloudpickle

from rsbench.errors import InputError, described
from rsbench.evaluation import registry as judges
from rsbench.evaluation.metrics import METRICS
from rsbench.fingerprints import of_files, of_object, with_helpers
from rsbench.reducers import registry as reducers
from rsbench.reducers.adapters import default_name, is_reducer_like

Own = TypeVar("Own")


def register(own: Own, name: str | None = None) -> Own:
    """Make an algorithm, a classifier or a clusterer known by name.

    An algorithm is a function `(X, y, **parameters)`, a scikit-learn selector or a `Reducer`. The others are
    estimators in scikit-learn's style.
    """
    if not (callable(own) or hasattr(own, "get_support") or judges.kind_of(own)):
        raise InputError(f"{own!r:.60} is neither a function (X, y, ...) nor a scikit-learn estimator")
    _add(own, name or default_name(own), of_object(own))
    return own


def load_plugin(path: Path) -> list[str]:
    """Run a Python file, register what it defines, and return the names of its algorithms."""
    old_reducers, old_judges, old_metrics = dict(reducers.registered), dict(judges.registered), dict(METRICS)
    module = _imported(path)
    files = with_helpers(path.resolve())
    fingerprint = of_files(files)
    called_register = _new(reducers.registered, old_reducers) or _new(judges.registered, old_judges)
    if not called_register:
        for key, value in list(vars(module).items()):
            if not key.startswith("_") and (_is_judge(key, value) or is_reducer_like(value, module)):
                _add(value, default_name(value, key), fingerprint)
    algorithms, own_judges = _new(reducers.registered, old_reducers), _new(judges.registered, old_judges)
    if not (algorithms or own_judges or _new(METRICS, old_metrics)):
        raise InputError(
            f"{path} defines no function (X, y, ...), no scikit-learn estimator and no metric; "
            "a classifier must be an instance, as in mine = Mine()"
        )
    for name in algorithms:
        reducers.registered[name].fingerprint = fingerprint
    for name in own_judges:
        judges.registered[name] = replace(judges.registered[name], fingerprint=fingerprint)
    # Sent by value, they need not exist where a worker runs.
    sources = set(map(str, files))
    for each in list(sys.modules.values()):
        if each is module or getattr(each, "__dict__", {}).get("__file__") in sources:
            cloudpickle.register_pickle_by_value(each)
    return algorithms


def _add(own: Any, name: str, fingerprint: str) -> None:
    if judges.kind_of(own):
        judges.add_judge(own, name, fingerprint)
    else:
        reducers.add_reducer(own, name, fingerprint)


def _new(registry: dict[str, Any], before: dict[str, Any]) -> list[str]:
    return [name for name, value in registry.items() if before.get(name) is not value]


def _is_judge(variable: str, value: object) -> bool:
    """An instance. One with a built-in judge's name is taken for a helper of the file's algorithms."""
    return not isclass(value) and judges.kind_of(value) is not None and not judges.is_built_in(variable)


def _imported(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"rsbench_plugin_{path.stem}", path)
    if not path.is_file() or spec is None:
        raise InputError(f"there is no Python file {path}")
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            # Compiled from the text, since Python's own cache misses an edit within the same second.
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        fix = "; save it as UTF-8" if "utf-8" in str(error) else ""
        raise InputError(f"{path} cannot be loaded: {described(error)}{fix}") from None
    return module
