"""Reads a config, and turns what is wrong with it into one line."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from rsbench.data.reading.text import read_text, reading
from rsbench.errors import InputError, explained, suggestion
from rsbench.experiment.config.document import Document, Place, plain_copy
from rsbench.experiment.config.schema import Config
from rsbench.experiment.config.settings import apply_setting
from rsbench.shipped import CONFIGS

MAX_CONFIG_BYTES = 1_000_000


@dataclass(frozen=True)
class ConfigFile:
    """A valid config, with its name, the folder that its paths start from, and its lines."""

    config: Config
    name: str
    base: Path
    document: Document


def load_config(source: str | Path | Mapping[str, Any], settings: Iterable[str] = ()) -> ConfigFile:
    """A config from a file or a mapping. `settings` are KEY=VALUE texts that override it."""
    if isinstance(source, Mapping):
        document, name, base = Document("", plain_copy(source)), "experiment", Path()
    else:
        path = _found(Path(source))
        document, name, base = Document.parse(read_text(path), str(source)), path.stem, path.parent
    if not isinstance(document.data, dict):
        raise InputError(f"{document.name} should hold the keys 'datasets:' and 'algorithms:'")
    for setting in settings:
        apply_setting(document, setting)
    try:
        return ConfigFile(Config.model_validate(document.data), name, base, document)
    except ValidationError as error:
        # A mistyped key also leaves the right one missing, and the former is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise document.error(fault["loc"], _message(fault)) from None


def _found(path: Path) -> Path:
    """The file itself, or else the shipped config that `configs/NAME.yaml` or `NAME` means."""
    shipped = {file.stem: file for file in sorted(CONFIGS.glob("*.yaml"))}
    with reading(path):
        if path.is_file():
            if path.stat().st_size > MAX_CONFIG_BYTES:
                raise InputError(f"it is over {MAX_CONFIG_BYTES:,} bytes, too large for a config")
            return path
        if path.stem in shipped and path.as_posix() in (path.stem, f"configs/{path.stem}.yaml"):
            return shipped[path.stem]
        known = [*map(str, sorted(path.parent.glob("*.y*ml"))), *shipped]
        raise InputError(f"there is no such config file; {suggestion(path, known)}")


def _message(fault: Mapping[str, Any]) -> str:
    *section, key = fault["loc"]
    if fault["type"] == "extra_forbidden":
        return f"there is no key {key!r} here; {suggestion(key, _keys_at(tuple(section)))}"
    if fault["loc"][:2] == ("validation", "folds"):
        return f"folds cannot be {fault['input']!r:.60}: it should be a whole number from 2, or leave_one_out"
    if fault["type"] == "missing" and key == "name":
        first = next(iter(fault["input"]), "")
        return f"this entry has {first!r} but no 'name'; write it as {{name: ..., parameter: value}}"
    return explained(fault)


def _keys_at(place: Place) -> list[str]:
    model: Any = Config
    for key in place:
        if key in model.model_fields:
            annotation = model.model_fields[key].annotation
            kinds = (annotation, *get_args(annotation))
            model = next(
                (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), model
            )
    return [field.alias or name for name, field in model.model_fields.items()]
