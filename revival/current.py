"""Check that current libraries pass the same tests under `run` as they do without it."""

from __future__ import annotations

import sys
from pathlib import Path

from .entry import FOLDER, Entry, Slice
from .installs import install, newest_jax
from .outcomes import RIGHT
from .own_tests import run_tests
from .processes import Launcher
from .workload import run_workload

CURRENT = (
    Entry(
        "flax",
        "0.12.12",
        published="2026",
        own_jax="0.12.1",  # It does not import on 0.12.2, except under `run`.
        workload="flax_nnx",
        pins="optax==0.2.9 treescope==0.1.11",
        others="cloudpickle msgpack pyyaml rich typing-extensions",
        tests=Slice(
            "tests/core/core_lift_test.py tests/linen/linen_meta_test.py tests/nnx/rngs_test.py "
            "tests/nnx/module_test.py tests/nnx/transforms_test.py::TestJIT "
            "tests/nnx/transforms_test.py::TestGrad tests/nnx/transforms_test.py::TestCustomVJP",
            sdist=True,
        ),
    ),
    Entry(
        "equinox",
        "0.13.8",
        published="2026",
        own_jax=newest_jax(),
        workload="equinox",
        pins="jaxtyping==0.3.11 optax==0.2.9",
        others="beartype typing-extensions wadler-lindig",
    ),
    Entry(
        "optax",
        "0.2.9",
        published="2026",
        own_jax=newest_jax(),
        workload="optax",
        pins="flax==0.12.12 treescope==0.1.11",
        others="msgpack pyyaml rich typing-extensions",
        tests=Slice(
            "optax/_src/update_test.py optax/_src/utils_test.py optax/transforms/_masking_test.py "
            "optax/transforms/_clipping_test.py optax/tree_utils/_state_utils_test.py"
        ),
    ),
)


def compare_workloads(entry: Entry, python: Path) -> bool:
    """For a library that ships no tests."""
    plain = run_workload(entry, Launcher(python)).numbers
    under_run = run_workload(entry, Launcher(python, FOLDER.parent)).numbers
    lost = [step for step in plain if under_run.get(step) != plain[step]]
    print(f"{entry.name}: {len(plain)} steps run; {len(lost)} of those differ under run", *lost)
    return bool(plain) and not lost


def compare(entry: Entry) -> bool:
    python = install(entry, entry.own_jax)
    if entry.tests is None:
        return compare_workloads(entry, python)
    plain, not_run = run_tests(entry, Launcher(python))
    under_run, _ = run_tests(entry, Launcher(python, FOLDER.parent))
    passing = [test for test, outcome in plain.items() if outcome.status == RIGHT]
    lost = [test for test in passing if test not in under_run or under_run[test].status != RIGHT]
    print(f"{entry.name}: {len(passing)} of {len(plain)} pass; {len(lost)} of those fail under run")
    for test in lost:
        print(f"  {test}: {under_run.get(test, not_run).summary}")
    if not passing:
        print(f"  {not_run.summary}")
    return bool(passing) and not lost


if __name__ == "__main__":
    verdicts = [compare(entry) for entry in CURRENT]
    sys.exit(0 if all(verdicts) else 1)
