"""The right results, on the releases that the census of behaviour shows to be wrong."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp

from ..._dispatch.release import JAX_RELEASE
from ..._names.behaviour.changed_results import CHANGED
from ..._names.version_text import numbers
from ..keywords import Function

_FIXED_IN = {change.name: numbers(change.since) or () for change in CHANGED}


def _mending(bug: str) -> Callable[[Function], Function]:
    """Make an adapter of a function that takes JAX's own first."""

    def adapter(mended: Function, original: Function) -> Function:
        if _FIXED_IN[bug] <= JAX_RELEASE:
            return original
        return functools.wraps(original)(lambda *args, **kwargs: mended(original, *args, **kwargs))

    return lambda mended: functools.partial(adapter, mended)


@_mending("sort_complex's axis")
def sort_complex(original: Function, a: Any) -> Any:
    return jnp.moveaxis(original(jnp.moveaxis(a, -1, 0)), 0, -1)


@_mending("negative bits")
def packbits(original: Function, a: Any, *args: Any, **kwargs: Any) -> Any:
    is_signed = hasattr(a, "dtype") and jnp.issubdtype(a.dtype, jnp.signedinteger)
    return original(a != 0 if is_signed else a, *args, **kwargs)


@_mending("sign of gamma")
def gamma(original: Function, x: Any) -> Any:
    size = original(x)
    return jnp.where((x < 0) & (x % 2 > 1), -size, size)


@_mending("quantiles beyond 0 and 1")
def ndtri(original: Function, p: Any) -> Any:
    return jnp.where((jnp.asarray(p) < 0) | (jnp.asarray(p) > 1), jnp.nan, original(p))
