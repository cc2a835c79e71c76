"""Seeds the generators that compiled code draws from, which only compiled code can reach."""

import random

import numpy as np

from rsbench.kernels.compiling import compiled


@compiled
def seed_compiled_generators(seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002
    random.seed(seed)
