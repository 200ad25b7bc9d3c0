"""The libraries that are tried. Choose one before you know how it fares, and keep it."""

from __future__ import annotations

from typing import NamedTuple


class Library(NamedTuple):
    name: str
    version: str
    package: str  # Its folder.
    floor: str  # The oldest JAX that it declares.
    below: str  # Two older releases to try.
    tests: str  # Arguments for pytest.
    needs: str = ""  # What its tests import, and it does not declare for them.

    @property
    def releases(self) -> list[str]:
        return [*self.below.split(), self.floor, "newest"]


LIBRARIES = (
    Library(
        "optax",
        "0.2.9",
        "optax",
        floor="0.5.3",
        below="0.4.30 0.4.35",
        tests="optax/_src/utils_test.py optax/_src/update_test.py optax/_src/numerics_test.py "
        "optax/transforms/_clipping_test.py optax/tree_utils/_tree_math_test.py",
    ),
    Library(
        "blackjax",
        "1.7.1",
        "blackjax",
        floor="0.9.0",
        below="0.4.35 0.6.2",
        tests="tests/mcmc/test_uturn.py tests/mcmc/test_metrics.py tests/mcmc/test_mala.py "
        "tests/smc/test_smc_ess.py tests/smc/test_solver.py",
        needs="chex",
    ),
    Library(
        "chex",
        "0.1.92",
        "chex",
        floor="0.7.0",
        below="0.4.30 0.5.3",
        tests="chex/_src/asserts_test.py chex/_src/dataclass_test.py "
        "chex/_src/restrict_backends_test.py",
    ),
    Library(
        "numpyro",
        "0.22.0",
        "numpyro",
        floor="0.7.0",
        below="0.4.35 0.5.3",
        tests="test/test_util.py test/test_diagnostics.py test/test_flows.py",
    ),
    Library(
        "dm-haiku",
        "0.0.17",
        "haiku",
        floor="0.11.0",
        below="0.4.35 0.7.2",
        tests="haiku/_src/transform_test.py haiku/_src/lift_test.py haiku/_src/base_test.py",
        needs="chex dm-tree mock",
    ),
    Library(
        "flax",
        "0.12.12",
        "flax",
        floor="0.11.1",
        below="0.8.3 0.10.2",
        tests="tests/core/core_lift_test.py tests/nnx/rngs_test.py tests/struct_test.py",
    ),
    Library(
        "interpax",
        "0.3.16",
        "interpax",
        floor="0.5.0",
        below="0.4.30 0.4.35",
        tests="tests/test_interpolate.py::TestInterp1D",
    ),
    Library(
        "quadax",
        "0.3.1",
        "quadax",
        floor="0.5.0",
        below="0.4.30 0.4.35",
        tests="tests/test_sampled.py tests/test_acceleration.py",
    ),
)
