"""The cache of compiled kernels is never stale."""

import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from numba.extending import is_jitted

from rsbench import kernels

KERNEL = """
from rsbench.kernels.compiling import compiled
from rsbench.kernels.simd import LANES

@compiled
def lanes():
    return LANES
"""


def test_a_change_in_a_shared_file_reaches_a_cached_kernel(tmp_path):
    folder = tmp_path / "rsbench" / "kernels"
    shutil.copytree(Path(kernels.__file__).parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder.parent / "__init__.py").touch()
    (folder / "example.py").write_text(KERNEL, encoding="utf-8")

    def answer_and_cache_hits():
        script = "from rsbench.kernels.example import lanes; print(lanes(), len(lanes.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    assert answer_and_cache_hits() == ["16", "0"]
    assert answer_and_cache_hits() == ["16", "1"]
    with (folder / "simd.py").open("a", encoding="utf-8") as file:
        file.write("LANES = 8\n")
    assert answer_and_cache_hits() == ["8", "0"]


@pytest.mark.parametrize(
    "name", [each.name for each in pkgutil.walk_packages(kernels.__path__, "rsbench.kernels.")]
)
def test_no_kernel_calls_one_of_another_file(name):
    module = import_module(name)
    homes = {value.py_func.__module__ for value in vars(module).values() if is_jitted(value)}
    assert homes <= {module.__name__}
