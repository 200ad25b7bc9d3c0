"""What brainpy's ready operators share: they take boxes and numbers, and check their sizes."""

from __future__ import annotations

import operator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..ops.old.primitive import unwrap


def as_array(value: Any) -> Any:
    value = unwrap(value)
    return value if isinstance(value, jax.Array) else jnp.asarray(value)


def read_shape(name: str, shape: Any) -> tuple[int, int]:
    try:
        rows, columns = map(operator.index, shape)
    except (TypeError, ValueError):
        raise ValueError(f"{name}: shape is {shape!r}. Give (rows, columns).") from None
    return rows, columns


def product_size(name: str, vector: Any, shape: tuple[int, int], transpose: bool) -> int:
    """Return the size of the matrix's product with a vector that fits it."""
    size, needed = shape[::-1] if transpose else shape
    if vector.shape != (needed,):
        raise ValueError(
            f"{name}: with shape={shape} and transpose={transpose}, the vector must have the shape "
            f"({needed},), not {vector.shape}. For a batch of vectors, use jax.vmap."
        )
    return size


def number_type(*values: Any) -> np.dtype[Any]:
    dtype = jnp.result_type(*values)
    return jnp.result_type(float) if dtype == np.bool_ else dtype


def sum_type(dtype: Any) -> Any:
    """A sum in half precision would stall."""
    return jnp.promote_types(dtype, jnp.float32) if jnp.issubdtype(dtype, jnp.floating) else dtype


def fired(events: Any) -> Any:
    """Return 1 for each event. The derivative is 1, which a surrogate gradient relies on."""
    return _fired(events) if jnp.issubdtype(events.dtype, jnp.inexact) else events != 0


@jax.custom_jvp
def _fired(events: Any) -> Any:
    return (events != 0).astype(events.dtype)


_fired.defjvp(lambda primals, tangents: (_fired(*primals), *tangents))
