"""A plan as the manifest of its results."""

import json
from typing import Any

import numpy as np

from rsbench.digests import as_json, code_digest, digest, versions
from rsbench.evaluation.judge import Judge
from rsbench.experiment.planning.algorithms import PlannedAlgorithm, as_typed
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import TIMED_SUBSETS, Plan
from rsbench.model.folds import INNER_FOLDS
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.ranking import Ranking
from rsbench.results.manifest import AlgorithmFacts, DatasetFacts, JudgeFacts, Manifest
from rsbench.results.reading import metric_facts
from rsbench.results.schema import FORMAT_VERSION


def manifest_of(plan: Plan) -> Manifest:
    datasets = {dataset.name: _dataset_facts(dataset) for dataset in plan.datasets}
    datasets |= {
        name: DatasetFacts(name=name, status="skipped", reason=why) for name, why in plan.skipped.items()
    }
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=plan.name,
        protocols=list(plan.config.validation.protocol),
        config=_plain(plan.config),
        datasets=[datasets[name] for name in plan.names],
        algorithms=[_algorithm_facts(algorithm) for algorithm in plan.algorithms],
        classifiers=[_judge_facts(label, judge) for label, judge in plan.judges.items()],
        metrics=[metric_facts(metric) for metric in plan.metrics],
        metric=plan.metric.name,
        inner_folds=INNER_FOLDS,
        timed_subsets=TIMED_SUBSETS,
        notices=plan.notices(),
        versions=versions(),
    )
    tables = [dataset.table.checksum for dataset in plan.datasets]
    formulas = [metric.fingerprint for metric in plan.metrics]
    manifest["fingerprint"] = digest(manifest, code_digest((".",)), tables, formulas)
    return manifest


def _plain(value: object) -> Any:
    return json.loads(as_json(value))


def _dataset_facts(dataset: PlannedDataset) -> DatasetFacts:
    conditions = dataset.table.conditions
    return DatasetFacts(
        name=dataset.name,
        status="ok",
        reason="",
        rows=len(conditions),
        attributes=len(dataset.names),
        classes=len(dataset.classes),
        class_names=list(dataset.classes),
        nominal=int(conditions.schema.nominal[conditions.schema.finest].sum()),
        missing=int(np.isnan(conditions.cells).sum()),
        splitting=dataset.splitting,
        folds=dataset.n_folds,
        sha256=digest(conditions.cells, dataset.table.labels),
        credit=dataset.credit,
        notes=list(dataset.notes),
        doubts=list(dataset.doubts),
        scales=_plain(dataset.scaling),
        costs=dataset.pricing.kind,
        discount=dataset.discount,
        prices=_plain(dataset.costs),
    )


def _algorithm_facts(algorithm: PlannedAlgorithm) -> AlgorithmFacts:
    reducer = algorithm.reducer
    return AlgorithmFacts(
        label=algorithm.label,
        name=algorithm.entry.name,
        source=reducer.source,
        stands_in_for=reducer.stands_in_for,
        departure=reducer.departure,
        is_plugin=reducer.is_plugin,
        fingerprint=algorithm.fingerprint,
        choose=algorithm.choose,
        size_of=algorithm.entry.size_of,
        prefilter=_plain(algorithm.prefilter and algorithm.prefilter.facts()),
        ranking=issubclass(reducer, Ranking),
        supervised=algorithm.supervised,
        cost_sensitive=reducer.cost_sensitive,
        uses_scales=issubclass(reducer, MultiScaleReducer),
        parameters=_plain(as_typed(algorithm.fixed)),
        grid=_plain(as_typed(algorithm.grid)),
    )


def _judge_facts(label: str, judge: Judge) -> JudgeFacts:
    return JudgeFacts(
        label=label,
        name=judge.name,
        kind=judge.kind,
        source=judge.source,
        departure=getattr(judge.estimator, "departure", ""),
        fingerprint=judge.fingerprint,
        parameters=_plain(judge.parameters),
    )
