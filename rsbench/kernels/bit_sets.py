"""Sets as the kernels take them, with a bit for each member."""

import numpy as np

from rsbench.kernels.compiling import Flags, Indexes


def as_bits(flags: Flags) -> Indexes:
    """The last axis as the bits of 64-bit words."""
    count = flags.shape[-1]
    padded = np.zeros((*flags.shape[:-1], (count + 63) // 64 * 64), np.bool_)
    padded[..., :count] = flags
    return np.packbits(padded, axis=-1, bitorder="little").view(np.int64)
