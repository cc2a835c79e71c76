"""Makes a call to a user's reducer or classifier repeatable and quiet."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import numpy as np

from rsbench.kernels.seeding import seed_compiled_generators


@contextmanager
def contained(seed: int) -> Iterator[None]:
    """Research code draws from global generators, which would tie results to the run order, and it prints."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    seed_compiled_generators(seed)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
