"""numba's other threading layers. The workqueue layer is tested on every release."""

import sys
from pathlib import Path

import pytest

from tests.helpers import run_script
from tests.ops.cpu.test_threads import PRANGE_FROM_THREADS_AND_DEVICES

pytestmark = pytest.mark.any_jax


@pytest.mark.parametrize("layer", ["omp", "tbb"])
def test_prange_kernels_are_safe(layer, tmp_path):
    libraries = Path(sys.prefix) / "lib"
    if layer == "tbb" and not list(libraries.glob("libtbb.so*")):
        pytest.skip("no TBB for this platform")
    environment = {
        "NUMBA_THREADING_LAYER": layer,
        "LD_LIBRARY_PATH": str(libraries),
        "COMPAT_CACHE_DIR": str(tmp_path),
    }
    for _ in ("compiled", "from the cache"):
        assert run_script(PRANGE_FROM_THREADS_AND_DEVICES, env=environment) == f"{layer} True\n"
        assert len(list(tmp_path.glob("handlers/*"))) == 1
