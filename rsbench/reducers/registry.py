"""Reducers by name: the built-in ones, and users' own from calls, plug-in files and entry points."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, TypeVar

import cloudpickle

from rsbench import reducers
from rsbench.errors import InputError, described, suggestion
from rsbench.reducers.base import Reducer
from rsbench.reducers.custom.adapters import accepting, as_reducer, default_name, is_reducer_like
from rsbench.reducers.custom.fingerprints import of_files, of_object, with_helpers

Algorithm = TypeVar("Algorithm")

_registered: dict[str, type[Reducer]] = {}


def reducer_names() -> list[str]:
    return list(dict.fromkeys([*reducers.BUILT_IN, *_registered, *_installed()]))


def reducer_class(name: str, parameters: Iterable[str] = ()) -> type[Reducer]:
    """`parameters` names those that will be given, for a function that declares only `**parameters`."""
    if name in reducers.BUILT_IN:
        return resolve_name(reducers.BUILT_IN[name])
    if name not in _registered and name in _installed():
        try:
            algorithm = _installed()[name].load()
        except Exception as error:
            raise InputError(
                f"the installed algorithm {name!r} cannot be loaded: {described(error)}"
            ) from None
        register(algorithm, name)
    if name not in _registered:
        hint = suggestion(name, reducer_names())
        raise InputError(
            f"there is no algorithm {name!r}; {hint} (yours is a function (X, y, ...) in --plugin FILE)"
        )
    return accepting(_registered[name], list(parameters))


def make_reducer(name: str, /, **parameters: Any) -> Reducer:
    """The reducer that configs call `name`."""
    cls = reducer_class(name, parameters)
    reducer = cls(**{cls.parameter_key(key): value for key, value in parameters.items()})
    reducer.checked()
    return reducer


def register(algorithm: Algorithm, name: str | None = None) -> Algorithm:
    """Make a function `(X, y, **parameters)`, a scikit-learn selector or a `Reducer` known by name."""
    if not (callable(algorithm) or hasattr(algorithm, "get_support")):
        raise InputError(f"{algorithm!r:.60} is neither a function (X, y, ...) nor a scikit-learn selector")
    _add(algorithm, name or default_name(algorithm), of_object(algorithm))
    return algorithm


def load_plugin(path: Path) -> list[str]:
    """Run a Python file, register the algorithms that it defines, and return their names."""
    before = dict(_registered)
    module = _imported(path)
    if _registered == before:  # the file did not call `register` itself
        for key, value in list(vars(module).items()):
            if not key.startswith("_") and is_reducer_like(value, module):
                _add(value, default_name(value, key), "")
    names = [name for name, cls in _registered.items() if before.get(name) is not cls]
    if not names:
        raise InputError(f"{path} defines no function (X, y, ...) and no scikit-learn selector")
    files = with_helpers(path.resolve())
    for name in names:
        _registered[name].fingerprint = of_files(files)
    # Sent by value, they need not exist where a worker runs.
    sources = set(map(str, files))
    for each in list(sys.modules.values()):
        if each is module or getattr(each, "__dict__", {}).get("__file__") in sources:
            cloudpickle.register_pickle_by_value(each)
    return names


def _add(algorithm: Any, name: str, fingerprint: str) -> None:
    if name in reducers.BUILT_IN:
        raise InputError(f"{name!r} is the name of a built-in algorithm; give yours another")
    _registered[name] = as_reducer(algorithm, name, fingerprint)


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
        fix = "; save it as UTF-8" * ("utf-8" in str(error))
        raise InputError(f"{path} cannot be loaded: {described(error)}{fix}") from None
    return module


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="rsbench.reducers")}
