"""An experiment runner for rough-set attribute reduction."""

from importlib import import_module
from typing import Any

__version__ = "2.0.0"

# Imported on first use, so that the command line starts without scikit-learn.
_PUBLIC = {
    "make_reducer": "reducers.registry",
    "register": "plugins",
    "declare": "reducers.adapters",
    "metric": "evaluation.metrics",
    "Ranking": "reducers.ranking",
    "Reducer": "reducers.base",
    "with_parameters": "reducers.base",
    "Reduct": "reducers.reduct",
    "Step": "reducers.reduct",
    "all_reducts": "reducers.exact.all_reducts",
    "core": "reducers.exact.all_reducts",
    "load_dataset": "data.loading",
    "run": "workflow",
    "Results": "results.reading",
    "InputError": "errors",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)
