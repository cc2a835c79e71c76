"""Reducers by name: the built-in ones, users' own, and those of installed packages."""

import logging
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import Any

from rsbench import reducers
from rsbench.errors import InputError, described, suggestion
from rsbench.fingerprints import of_object
from rsbench.reducers.adapters import accepting, as_reducer
from rsbench.reducers.base import Reducer

registered: dict[str, type[Reducer]] = {}


def reducer_names() -> list[str]:
    return list(dict.fromkeys([*reducers.BUILT_IN, *registered, *_installed()]))


def reducer_class(name: str, parameters: Iterable[str] = ()) -> type[Reducer]:
    """`parameters` names those that will be given, for a function that declares only `**parameters`."""
    if name in reducers.BUILT_IN and name not in registered:
        return resolve_name(reducers.BUILT_IN[name])
    if name not in registered and name in _installed():
        try:
            algorithm = _installed()[name].load()
        except Exception as error:
            raise InputError(
                f"the installed algorithm {name!r} cannot be loaded: {described(error)}"
            ) from None
        add_reducer(algorithm, name, of_object(algorithm))
    if name not in registered:
        hint = suggestion(name, reducer_names())
        raise InputError(
            f"there is no algorithm {name!r}; {hint} (yours is a function (X, y, ...) in --plugin FILE)"
        )
    return accepting(registered[name], list(parameters))


def make_reducer(name: str, /, **parameters: Any) -> Reducer:
    """The reducer that configs call `name`."""
    cls = reducer_class(name, parameters)
    reducer = cls(**{cls.parameter_key(key): value for key, value in parameters.items()})
    reducer.checked()
    return reducer


def add_reducer(algorithm: Any, name: str, fingerprint: str) -> None:
    """A user's takes the place of a built-in namesake, so that a release's new reducers break no plug-in."""
    if name in reducers.controls.MEMBERS:
        raise InputError(f"{name!r} is the name of a built-in control; give yours another")
    if name in reducers.BUILT_IN:
        logging.getLogger(__name__).warning("Your %s takes the place of the built-in one.", name)
    registered[name] = as_reducer(algorithm, name, fingerprint)


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="rsbench.reducers")}
