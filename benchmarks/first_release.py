"""rsbench 1.0.0 as a rival, unpacked from this repository's history."""

import shutil
import subprocess
from functools import cache

from benchmarks.measuring import ROOT
from benchmarks.tables import scratch

COMMIT = "2b5e5e3"


@cache
def unpacked():
    """Its folder, with no kernel compiled yet. None where the checkout has no history."""
    archive, folder = scratch("1.0.0.zip"), scratch("1.0.0")
    try:
        subprocess.run(["git", "archive", "-o", archive, COMMIT], cwd=ROOT, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    shutil.unpack_archive(archive, folder)
    return folder
