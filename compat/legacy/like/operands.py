"""Asking about a call's arguments, which may be traced, without adding to the trace."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np


def kind(x: Any) -> str:
    """NumPy's letter for the kind of an array's or a number's dtype, with "f" for every float."""
    dtype = x.dtype if hasattr(x, "dtype") else np.dtype(type(x))
    return "f" if jnp.issubdtype(dtype, jnp.floating) else dtype.kind


def is_traced(*operands: Any) -> bool:
    return any(isinstance(x, jax.core.Tracer) for x in operands)


def may_hold(test: Callable[..., Any], *operands: Any) -> bool:
    """Whether any cell passes a test. A traced one may."""
    if is_traced(*operands):
        return True
    with np.errstate(all="ignore"):
        return bool(np.any(test(*(np.asarray(x, float) for x in operands))))


def as_inexact(x: Any) -> jax.Array:
    """Promote as JAX's functions of floats do. Dividing by a boolean widens nothing else."""
    with jax.numpy_dtype_promotion("standard"):
        return jnp.true_divide(x, True)


def always(*args: Any, **kwargs: Any) -> bool:
    return True
