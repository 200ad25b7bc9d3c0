"""A future release, as an older copy of compat sees the installed one."""

import pytest

from compat._dispatch import release
from compat.ops.cpu import numba_internals, probe
from tests._dispatch.older_copy import UNKNOWN_JAX, older_copy
from tests.helpers import run_script

pytestmark = pytest.mark.hazard(26)

PROGRAM = """
    import jax, numpy as np
    from library import older

    def attempt(function):
        try:
            print(function().tolist())
        except Exception as error:
            print(type(error).__name__, str(error).replace("\\n", " "))

    def kernel(x, out):
        out[0] = 2 * x[0]

    x = np.ones(1, "f4")
    in_jax = older.CustomOp("in_jax", out_shapes=lambda x: x, reference=lambda x: 2 * x)
    attempt(lambda: older.CustomOp("double", kernel, out_shapes=lambda x: x)(x))
    attempt(lambda: jax.grad(lambda x: in_jax(x).sum())(x))
    attempt(lambda: jax.vmap(in_jax)(x[None]))
"""


def test_a_changed_layout_and_a_dropped_name_break_only_what_needs_them(tmp_path):
    older_copy(
        tmp_path,
        UNKNOWN_JAX,
        ("_dispatch/autodiff.py", "ad:primitive_jvps", "ad:renamed"),
        # Under each convention, look for the buffers where they are not.
        ("_dispatch/ffi.py", '"data": 24', '"data": 0'),
        ("ops/cpu/untyped.py", "out, table, status =", "out, status, table ="),
    )
    kernel, gradient, mapped = run_script(PROGRAM, cwd=tmp_path).splitlines()
    assert kernel.startswith("RuntimeError double: JAX")
    assert "a tiny op failed on it: its process ended with code -11" in kernel
    assert gradient.startswith("NotImplementedError Differentiation rule for 'in_jax'")
    assert mapped == "[[2.0]]"


def test_a_sound_release_is_checked_once(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "IS_KNOWN", False)
    monkeypatch.setenv("COMPAT_CACHE_DIR", str(tmp_path))
    probe._check_once.cache_clear()
    probe.require_working_release("op")

    # Now only the stored verdict can pass, as in a later process.
    probe._check_once.cache_clear()
    monkeypatch.setattr("sys.executable", str(tmp_path / "no python"))
    probe.require_working_release("op")
    probe._check_once.cache_clear()
    monkeypatch.setenv("COMPAT_CACHE_DIR", "")
    with pytest.raises(RuntimeError, match=r"(?s)op: .*gave no answer.*COMPAT_TRUST_JAX=1"):
        probe.require_working_release("op")
    probe._check_once.cache_clear()


def test_the_installed_numba_passes_the_trial_for_an_unknown_one(monkeypatch):
    monkeypatch.setattr(numba_internals, "IS_KNOWN", False)
    assert probe._check_once.__wrapped__() is None
