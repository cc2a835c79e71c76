"""What a user can say about a file: the roles of its columns, and an answer to each guess."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from rsbench.errors import InputError, explained, suggestion

Column = str | int
Format = Literal["text", "excel", "arff", "keel", "orange", "rseslib", "libsvm", "matlab", "parquet"]

_SPAN = re.compile(r"([0-9]{1,9})(?:\s*-\s*([0-9]{1,9}))?")
_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "spaces": " "}


def _listed(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str | int | float) else value


def _texts(value: Any) -> Any:
    return None if value is None else [str(item) for item in _listed(value)]


Columns = Annotated[list[Column], BeforeValidator(_listed)]
Texts = Annotated[list[str] | None, BeforeValidator(_texts)]


class ReadOptions(BaseModel):
    """How to read a table. Columns go by name or by number from 1, and rows by their number in the file."""

    model_config = ConfigDict(extra="forbid")

    target: Column | None = Field(
        default=None, description="The class column; else one named as such, or the last."
    )
    drop: Columns = Field(
        default=[], description="Columns to leave out: names, numbers or spans such as 3-7."
    )
    nominal: Columns = Field(default=[], description="Columns whose cells are categories, exactly as typed.")
    codes: Literal["nominal", "numeric"] = Field(
        default="nominal", description="How a catalogue set's coded attributes are read. Papers use numeric."
    )
    groups: Column | None = Field(
        default=None, description="A column, such as a patient, whose rows share a fold."
    )
    keep: Columns = Field(default=[], description="Columns to keep although they look like IDs.")
    header: bool | None = Field(default=None, description="Whether the table's first row names the columns.")
    columns: Texts = Field(default=None, description="A name for each column, for a file without a header.")
    skip_rows: int | None = Field(default=None, ge=0, description="How many rows lie above the table.")
    drop_rows: Columns = Field(default=[], description="Rows to leave out: numbers or spans such as 90-95.")
    drop_unlabelled: bool = Field(default=False, description="Whether to leave out the rows without a class.")
    delimiter: str | None = Field(default=None, description="One character between cells, or tab, or space.")
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark: point or comma.")
    encoding: str | None = Field(
        default=None, description="The encoding of a text file, such as utf-8 or gbk."
    )
    missing: Texts = Field(
        default=None, description="What marks a gap besides an empty cell; replaces ?, NA, etc."
    )
    sheet: Column | None = Field(default=None, description="The sheet of a workbook, by name or number.")
    variable: Texts = Field(
        default=None, description="The matrix of a MATLAB file, or the matrix and its labels."
    )
    format: Format | None = Field(default=None, description="The file's format; else its content decides.")

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        try:
            return cls(**options)
        except ValidationError as error:
            fault = error.errors()[0]
            key = fault["loc"][0]
            if fault["type"] == "extra_forbidden":
                raise InputError(f"there is no option {key!r}; {suggestion(key, cls.model_fields)}") from None
            raise InputError(explained(fault)) from None

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        if given is None:
            return None
        delimiter = _DELIMITER_NAMES.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
            raise ValueError("it should be one character (no letter or digit), or tab, or space")
        return delimiter

    @field_validator("decimal", mode="before")
    @classmethod
    def _mark(cls, given: Any) -> Any:
        return "." if given == "point" else "," if given == "comma" else given

    @field_validator("drop_rows")
    @classmethod
    def _spans(cls, given: list[Column]) -> list[Column]:
        if not all(map(span, given)):
            raise ValueError("it should list row numbers from 1, or spans such as 90-95")
        return given


def span(given: Column) -> range:
    """The numbers meant by `7` or `3-7`; none, if it is anything else."""
    found = _SPAN.fullmatch(str(given).strip())
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found and int(found[1]) else range(0)


def positions(option: str, given: Iterable[Column], names: Sequence[str]) -> list[int]:
    """Where the columns that an option lists are, from 0."""
    return [position for column in given for position in _positions(option, column, names)]


def position(option: str, given: Column, names: Sequence[str]) -> int:
    """Where the one column that an option names is, from 0."""
    first, *others = _positions(option, given, names)
    if others:
        raise InputError(f"`{option}: {given}` fits {len(others) + 1} columns; give one, by its number")
    return first


def _positions(option: str, given: Column, names: Sequence[str]) -> Sequence[int]:
    if isinstance(given, str) and given in names:
        return [i for i, name in enumerate(names) if name == given]
    numbers = span(given)
    if numbers and numbers[-1] <= len(names):
        return [number - 1 for number in numbers]
    # An attribute's name stands for all its given scales.
    loosely = re.compile(re.escape(str(given).strip()) + r"(@\d+)?", re.IGNORECASE)
    if found := [i for i, name in enumerate(names) if loosely.fullmatch(name)]:
        return found
    by_number = numbers or isinstance(given, int)
    hint = f"they are numbered 1 to {len(names)}" if by_number else suggestion(given, names)
    raise InputError(f"`{option}: {given}` names no column; {hint}")
