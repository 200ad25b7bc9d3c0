"""A private part in the key of JAX's trace caches.

JAX skips a Python function whose trace it has cached, and with it every use of a variable. Under
a key of our own, the user's traces are neither reused nor disturbed. `jax.make_user_context` does
not serve: it came in 0.7.2, and creating one changes every key, so all of the user's functions
would compile again. We borrow an option that is in the key already, with values that do nothing.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from .choices import first_found, optional, record
from .release import DESCRIPTION

_config = first_found("options", "jax._src:config")
_python_key = first_found(
    "key of the trace caches",
    "jax._src.config:trace_context",
    "jax._src.config:config._trace_context",
)
_old_jit_key = optional(
    "key of jit's fast path", "jax._src.config:_ThreadLocalExtraJitContext", until=(0, 4, 35)
)


def new_key() -> int:
    # Random, so that two copies of this package never meet.
    return -1 - int.from_bytes(os.urandom(7), "little")


def _by_profile_version(key: int) -> Any:
    # XLA is told of this version only if it is positive.
    return _profile_version(key)


@contextlib.contextmanager
def _by_pattern(key: int) -> Iterator[None]:
    # A comment in this pattern reaches the caches that are written in Python. jit's fast path has
    # a key of its own, whose fields are compared and never read.
    pattern = _config.config.jax_hlo_source_file_canonicalization_regex or ""
    before = _config.jax_jit.thread_local_state().extra_jit_context or _old_jit_key()
    _config.update_thread_local_jit_state(dynamic_shapes=key)
    try:
        with _config.hlo_source_file_canonicalization_regex(f"{pattern}(?#{key})"):
            yield
    finally:
        _config.update_thread_local_jit_state(dynamic_shapes=before.dynamic_shapes)


# The profile version joined the keys in 0.4.20.
if _old_jit_key is not None and "xla_profile_version" not in _old_jit_key._fields:
    keyed = _by_pattern
    record("private trace key", "jax_hlo_source_file_canonicalization_regex")
else:
    _profile_version = first_found("private trace key", "jax._src.config:jax_xla_profile_version")
    keyed = _by_profile_version


def checked_new_key() -> int:
    """Return a new key, or refuse a JAX whose caches would ignore it."""
    key, before = new_key(), _python_key()
    with keyed(key):
        if _python_key() == before:
            raise NotImplementedError(
                f"compat cannot keep {DESCRIPTION} from reusing traces, so it could miss "
                "variables. Upgrade jax-compat, or install a JAX from its support table."
            )
    return key
