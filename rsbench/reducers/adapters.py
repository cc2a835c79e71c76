"""Turns a user's function or scikit-learn selector into a reducer like the built-in ones."""

import inspect
import keyword
import pickle
from collections.abc import Callable
from copy import copy
from dataclasses import field, replace
from types import ModuleType
from typing import Annotated, Any, ClassVar, Self, TypeVar

import cloudpickle
import numpy as np
from pydantic import Field
from sklearn.base import clone

from rsbench.errors import InputError
from rsbench.model.costs import Prices
from rsbench.model.problem import Problem
from rsbench.model.user_code import contained
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct

Algorithm = TypeVar("Algorithm")

_TRAITS = "rsbench_traits"


def declare(
    *, ranking: bool = False, supervised: bool = True, takes_gaps: bool = False, ordered_classes: bool = False
) -> Callable[[Algorithm], Algorithm]:
    """A decorator that says what a function `(X, y, ...)` is and takes.

    Parameters
    ----------
    ranking : it returns the attributes best first. It is then called once, and cut at each `k`.
    supervised : it needs the classes. If not, `y` is None.
    takes_gaps : it gets NaN for a gap, not an imputed value.
    ordered_classes : its answer depends on the order of the classes.
    """
    traits = {"supervised": supervised, "takes_gaps": takes_gaps, "ordered_classes": ordered_classes}

    def declared(algorithm: Algorithm) -> Algorithm:
        setattr(algorithm, _TRAITS, traits | {"ranking": ranking})
        return algorithm

    return declared


class _Portable:
    """An instance takes its class along into a pickle, since no module holds that class."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (cloudpickle.dumps(type(self)),), self.__getstate__()


def _blank(pickled_class: bytes) -> Any:
    return object.__new__(pickle.loads(pickled_class))


class _Guarded(_Portable):
    """Stands in front of a user's subclass of `Reducer`."""

    def reduce(self, problem: Problem) -> Reduct:
        with contained(getattr(self, "random_state", None) or 0):
            reduct = super().reduce(problem)  # type: ignore[misc]
        return _checked(reduct, "reduce", problem)

    def rank(self, problem: Problem, count: int) -> Reduct:
        with contained(getattr(self, "random_state", None) or 0):
            ranking = super().rank(problem, count)  # type: ignore[misc]
        return _checked(ranking, "rank", problem)


def _checked(reduct: object, method: str, problem: Problem) -> Reduct:
    if not isinstance(reduct, Reduct):
        raise InputError(f"{method} returned {reduct!r:.60}, not an rsbench.Reduct")
    return replace(reduct, selected=_as_indexes(reduct.selected, problem.n_attributes))


@with_parameters
class _Adapter(_Portable, Reducer):
    """Gives the algorithm `X[row, attribute]`, imputed and scaled, and `y` as class numbers from 0."""

    algorithm: ClassVar[Any]
    # Those of its parameters that the algorithm itself takes, each with the name that it knows.
    passed_on: ClassVar[dict[str, str]]
    # Whether it has `**parameters`. Then each one that a user names becomes a field of a subclass.
    takes_any: ClassVar[bool] = False
    # Those that have no default.
    required: ClassVar[list[str]]

    random_state: Annotated[int, Field(ge=0, lt=2**32)] = 0

    def checked(self) -> Self:
        for name in self.required:
            if getattr(self, name) is None:
                raise InputError(
                    f"{self.name} has no default for {name.removesuffix('_')!r}; give it a value"
                )
        return super().checked()

    def reduce(self, problem: Problem) -> Reduct:
        selected = self._answer(problem, np.arange(problem.n_attributes))
        if self._is_undeclared_ranking(problem, selected):
            raise InputError(
                "returned every attribute in an order of its own, which would count as keeping them all; "
                "put @rsbench.declare(ranking=True) above it, and give it a k, "
                "or return them sorted if it means to keep them all"
            )
        return Reduct(selected, f"{self.name} returned its answer")

    def _is_undeclared_ranking(self, problem: Problem, selected: tuple[int, ...]) -> bool:
        """A search may need every attribute, but only a ranking also returns a second copy of each."""
        count = problem.n_attributes
        if len(selected) < count or selected == tuple(range(count)):
            return False
        attributes = np.arange(count)
        if self._size_of_answer(problem, np.tile(attributes, 2)) != 2 * count:
            return False
        # It may have been asked for even more than that. A number of iterations is no such request.
        large = [
            key for key in self.passed_on if key != "random_state" and _exceeds(getattr(self, key), count)
        ]
        modest = (copy(self).set_params(**{key: count - 1}) for key in large)
        return all(each._size_of_answer(problem, attributes) in (count, None) for each in modest)

    def _size_of_answer(self, problem: Problem, attributes: np.ndarray) -> int | None:
        """None if it fails, which is no fault on input that the user never gave it."""
        try:
            return len(self._answer(problem, attributes))
        except Exception:
            return None

    def _answer(self, problem: Problem, attributes: np.ndarray) -> tuple[int, ...]:
        """What the algorithm returns for a table of these attributes."""
        arguments = {name: getattr(self, key) for key, name in self.passed_on.items()}
        if "nominal" in arguments:
            arguments["nominal"] = problem.nominal[attributes]
        if "costs" in arguments:
            prices = Prices.of(arguments["costs"], problem.schema)
            arguments["costs"] = np.array([prices.cost(attribute) for attribute in attributes])
        X = np.ascontiguousarray(problem.values[attributes].T)
        if self.takes_gaps:
            X[np.isnan(problem.table.cells[problem.schema.finest[attributes]].T)] = np.nan
        with contained(self.random_state):
            answer = self.select(X, problem.labels.astype(np.int64) if self.supervised else None, arguments)
        return _as_indexes(answer, len(attributes))

    def select(self, X: np.ndarray, y: np.ndarray | None, arguments: dict[str, Any]) -> Any:
        return type(self).algorithm(X, y, **arguments)


def _exceeds(argument: object, count: int) -> bool:
    return isinstance(argument, int) and argument > count


@with_parameters
class _RankingAdapter(Ranking, _Adapter):
    def rank(self, problem: Problem, count: int) -> Reduct:
        return Reduct(
            self._answer(problem, np.arange(problem.n_attributes)), f"{self.name} returned its order"
        )


class _SelectorAdapter(_Adapter):
    def select(self, X: np.ndarray, y: np.ndarray | None, arguments: dict[str, Any]) -> Any:
        if callable(self.algorithm):
            return self.algorithm(**arguments).fit(X, y).get_support()
        return clone(self.algorithm).set_params(**arguments).fit(X, y).get_support()


def is_reducer_like(value: Any, module: ModuleType) -> bool:
    """Whether a plug-in's global is an algorithm: a selector, or a class or function (X, y) defined there."""
    if not callable(value):
        return hasattr(value, "get_support")
    if getattr(value, "__module__", None) != module.__name__:
        return False
    if inspect.isclass(value):
        return hasattr(value, "get_support")
    return [name.lower() for name in inspect.signature(value).parameters][:2] == ["x", "y"]


def default_name(algorithm: Any, variable: str = "") -> str:
    if inspect.isclass(algorithm) and issubclass(algorithm, Reducer) and "name" in vars(algorithm):
        return algorithm.name
    return variable or str(getattr(algorithm, "__name__", type(algorithm).__name__))


def as_reducer(algorithm: Any, name: str, fingerprint: str) -> type[Reducer]:
    namespace: dict[str, Any] = {"name": name, "is_plugin": True, "fingerprint": fingerprint}
    namespace["__doc__"] = algorithm.__doc__ or ""
    if inspect.isclass(algorithm) and issubclass(algorithm, Reducer):
        # Worked out here, since a worker lacks the module in which annotations are looked up.
        types = algorithm.parameter_types()
        namespace["parameter_types"] = staticmethod(lambda: types)
        return type(algorithm.__name__, (_Guarded, algorithm), namespace)
    is_selector, required = hasattr(algorithm, "get_support"), []
    if is_selector and not inspect.isclass(algorithm):
        defaults = algorithm.get_params(deep=False)
    else:
        parameters = list(inspect.signature(algorithm).parameters.values())[0 if is_selector else 2 :]
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        required = [p.name for p in named if p.default is p.empty and p.name not in ("nominal", "costs")]
        defaults = {p.name: None if p.default is p.empty else p.default for p in named}
        namespace["takes_any"] = any(p.kind == p.VAR_KEYWORD for p in parameters)
    namespace |= {"algorithm": algorithm, "passed_on": {}, "required": required}
    namespace["cost_sensitive"] = "costs" in defaults
    traits = dict(getattr(algorithm, _TRAITS, {}))
    base = _SelectorAdapter if is_selector else _Adapter
    if traits.pop("ranking", False):
        if is_selector or "k" in defaults:
            raise InputError(f"{name}: a ranking is a function without a k, since rsbench cuts it at each k")
        base = _RankingAdapter
    return _with_fields(type(name, (base,), namespace | traits), defaults)


def accepting(cls: type[Reducer], names: list[str]) -> type[Reducer]:
    """The reducer, with these parameters too if it wraps a function that takes `**parameters`."""
    if not (issubclass(cls, _Adapter) and cls.takes_any):
        return cls
    known = {key.removesuffix("_") for key in cls.parameter_types()}
    return _with_fields(cls, {name: None for name in names if name not in known and name.isidentifier()})


def _with_fields(cls: type[_Adapter], defaults: dict[str, Any]) -> type[Reducer]:
    keys = {f"{name}_" if keyword.iskeyword(name) else name: name for name in defaults}
    own = {key: defaults[name] for key, name in keys.items() if key not in _Adapter.parameter_types()}
    if "costs" in own:
        own["costs"] = None  # the data set's prices take the place of any default
    if taken := [key for key in own if hasattr(cls, key) and key not in cls.passed_on]:
        raise InputError(f"{cls.name}: rsbench uses the name {taken[0]!r} itself; rename that parameter")
    # A parameter whose default is a number takes numbers, so that a slip in a config is caught at once.
    kinds: dict[type, Any] = {bool: bool, int: int | float, float: float}
    namespace = {
        "__doc__": cls.__doc__,
        "__annotations__": {key: kinds.get(type(default), Any) for key, default in own.items()},
        "passed_on": cls.passed_on | keys,
        **{key: field(default=d) if d.__hash__ else field(default_factory=d.copy) for key, d in own.items()},
    }
    return with_parameters(type(cls.__name__, (cls,), namespace))


def _as_indexes(answer: Any, count: int) -> tuple[int, ...]:
    try:
        chosen = np.array(sorted(answer) if isinstance(answer, set | frozenset) else list(answer))
    except (TypeError, ValueError):  # such as None, or indexes together with a score
        chosen = np.array(None)
    if chosen.dtype == bool and chosen.shape == (count,):
        return tuple(np.flatnonzero(chosen).tolist())
    if (
        isinstance(answer, dict)
        or chosen.ndim != 1
        or chosen.dtype.kind not in "iuf"
        or (chosen != chosen.round()).any()
    ):
        raise InputError(f"returned {answer!r:.60}, not a list of column indexes or a mask of True and False")
    if outside := [index for index in chosen.tolist() if not 0 <= index < count]:
        raise InputError(
            f"returned the index {outside[0]:g}, but the {count} columns count from 0 to {count - 1}"
        )
    if len(set(chosen.tolist())) < len(chosen):
        raise InputError(
            f"returned an index twice, in {chosen.tolist()!r:.60}; a mask must be of True and False"
        )
    return tuple(int(index) for index in chosen)
