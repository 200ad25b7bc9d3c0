"""Running `trial` on a jaxlib or a numba that we have never seen, before any user's kernel.

It runs in a child process, so that a changed calling convention cannot crash the user's.
"""

from __future__ import annotations

import functools
import os
import subprocess
import sys
import tempfile

from ..._dispatch import release
from . import numba_internals, store
from .cache import toolchain

TRUST_VARIABLE = "COMPAT_TRUST_JAX"
_TIME_LIMIT = 300
_PASSED = "the tiny op passed"


def unknown_releases() -> list[str]:
    return [each.DESCRIPTION for each in (release, numba_internals) if not each.IS_KNOWN]


def require_working_release(op_name: str) -> None:
    if not unknown_releases() or os.environ.get(TRUST_VARIABLE) == "1":
        return
    if failure := _check_once():
        raise RuntimeError(
            f"{op_name}: {' with '.join(unknown_releases())} is unknown to this jax-compat, and a "
            f"tiny op failed on it: {failure}\nUpgrade jax-compat, or install the releases in its "
            f"support table. To run kernels without this check, set {TRUST_VARIABLE}=1."
        )


@functools.cache
def _check_once() -> str | None:
    key = f"probe {release.DESCRIPTION} {toolchain()}"
    if store.read(key) == _PASSED.encode():
        return None
    # The second process loads the machine code that the first one stored.
    trials = ["try_convention"] if numba_internals.IS_KNOWN else ["try_numba", "try_convention"]
    with tempfile.TemporaryDirectory() as cache:
        for trial in trials:
            if failure := _run(trial, cache):
                return failure
    store.write(key, _PASSED.encode())
    return None


def _run(trial: str, cache: str) -> str | None:
    program = (
        f"import sys; sys.path[:] = sys.argv[1:]; from {__package__} import trial; "
        f"trial.{trial}(); print({_PASSED!r})"
    )
    settings = {TRUST_VARIABLE: "1", store.CACHE_VARIABLE: cache, "JAX_PLATFORMS": "cpu"}
    try:
        child = subprocess.run(
            [sys.executable or "", "-c", program, *map(str, sys.path)],
            env={**os.environ, **settings, "JAX_PLATFORM_NAME": "cpu"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIME_LIMIT,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"its process gave no answer ({type(error).__name__})."
    if child.returncode != 0 or _PASSED not in child.stdout:
        return f"its process ended with code {child.returncode}.\n{child.stderr[-1500:].strip()}"
    return None
