"""What classifiers get: chosen attributes at their scales, prepared by the training rows alone."""

from functools import cached_property

import numpy as np

from rsbench.experiment.splits import Sample, Split
from rsbench.kernels.compiling import Floats
from rsbench.model.problem import Preparation, Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable

# An attribute and its scale. Scale 0 stands for the values as they are.
Test = tuple[int, int]
# In index order.
Selection = tuple[Test, ...]


class Features:
    """Matrices for any of `selections`. Only the columns that they use are prepared, each once."""

    def __init__(self, sample: Sample, split: Split, scaling: Scaling, selections: list[Selection]) -> None:
        table, labels = split.training(sample)
        problem = Problem(table, labels)
        self._sample, self._preparation = sample, problem.preparation
        self._tests = sorted({test for selection in selections for test in selection})
        if any(scale for _, scale in self._tests):
            self._scales = Scales(problem, scaling)
        training = self._values(table)
        self._categories = {test: np.unique(training[test]) for test in training if problem.nominal[test[0]]}
        # KNN breaks ties by position, which would favour the first class of a file sorted by class.
        self.order = np.random.default_rng(split.seed).permutation(len(table))
        self.labels = labels[self.order]
        self._training = {test: values[self.order] for test, values in training.items()}

    def of_training(self, selection: Selection) -> Floats:
        """The training rows, in `order`."""
        return self._matrix(self._training, selection, len(self.labels))

    def of_sample(self, selection: Selection) -> Floats:
        return self._matrix(self._everything, selection, len(self._sample.labels))

    @cached_property
    def _everything(self) -> dict[Test, Floats]:
        return self._values(self._sample.table)

    def _matrix(self, values: dict[Test, Floats], selection: Selection, n_rows: int) -> Floats:
        """A nominal attribute has a column for each category of the training rows."""
        blocks = [
            values[test] == self._categories[test][:, None]
            if test in self._categories
            else values[test][None]
            for test in selection
        ]
        matrix = np.empty((n_rows, sum(map(len, blocks))))
        if blocks:
            np.concatenate(blocks, out=matrix.T)
        return matrix

    def _values(self, table: InformationTable) -> dict[Test, Floats]:
        plain = [test for test in self._tests if not test[1]]
        columns = table.schema.finest[[attribute for attribute, _ in plain]]
        preparation = Preparation(**{name: each[columns] for name, each in vars(self._preparation).items()})
        values = dict(
            zip(plain, preparation.apply(InformationTable(table.schema, table.cells[columns])), strict=True)
        )
        for attribute, scale in self._tests:
            if scale:
                # A reduct of the whole table may name a scale that these training rows are too few to have.
                available = min(scale, self._scales.counts[attribute])
                values[attribute, scale] = self._scales.features(table, attribute, available)
        return values
