"""What manifest.json says about a run."""

from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]


class DatasetFacts(TypedDict, total=False):
    """A skipped set has only `name`, `status` and `reason`.

    `splitting` says how it was tested, and `folds` in how many splits a repeat. `doubts` belong beside its
    results. `discount` is the λ that makes the prices of coarser scales, where one does.
    """

    name: str
    status: str
    reason: str
    rows: int
    attributes: int
    classes: int
    class_names: list[str]
    nominal: int
    missing: int
    splitting: Literal["folds", "leave_one_out", "holdout", "test_file"]
    folds: int
    sha256: str
    credit: str
    notes: list[str]
    doubts: list[str]
    scales: Json
    costs: Literal["given", "drawn", "unit"]
    discount: float | None
    prices: Json | None


class AlgorithmFacts(TypedDict):
    """`fingerprint` is a checksum of a plug-in's code or of a file of imported reducts."""

    label: str
    name: str
    source: str
    stands_in_for: str
    departure: str
    is_plugin: bool
    fingerprint: str
    choose: str
    size_of: str | None
    prefilter: Json | None
    ranking: bool
    supervised: bool
    cost_sensitive: bool
    uses_scales: bool
    parameters: Json
    grid: dict[str, list[Any]]


class JudgeFacts(TypedDict):
    """`source` says whose code it is: scikit-learn, rsbench or plug-in."""

    label: str
    name: str
    kind: Literal["classifier", "clusterer"]
    source: str
    departure: str
    fingerprint: str
    parameters: Json


class MetricFacts(TypedDict):
    name: str
    title: str
    percent: bool


class Manifest(TypedDict):
    """`classifiers` holds the clusterers too. `metric` names the one of `metrics` that leads.

    The last four keys are known only once the run has finished.
    """

    format_version: int
    name: str
    protocols: list[str]
    config: Json
    datasets: list[DatasetFacts]
    algorithms: list[AlgorithmFacts]
    classifiers: list[JudgeFacts]
    metrics: list[MetricFacts]
    metric: str
    inner_folds: int
    timed_subsets: int
    notices: list[str]
    versions: dict[str, str]
    fingerprint: NotRequired[str]
    tables: NotRequired[list[str]]
    failures: NotRequired[int]
    machine: NotRequired[Json]
