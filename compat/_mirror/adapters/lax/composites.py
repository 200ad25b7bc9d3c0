"""The functions of jax.lax that some releases lack, and that others can stand in for exactly."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

from ..numpy.functions import array
from ..numpy.functions import unstack as _unstack


def tie_in(x: Any, y: Any) -> Any:
    """Return ``y``."""
    return y


def zeros_like_array(x: Any) -> jax.Array:
    """Zeros of the shape and type of ``x``."""
    return lax.full_like(x, 0)


def empty(shape: int | Sequence[int], dtype: Any) -> jax.Array:
    """An array whose contents are not promised."""
    return jnp.zeros(shape, dtype)


def broadcast_like(arr: Any, like_arr: Any) -> jax.Array:
    """Broadcast ``arr`` to the shape of ``like_arr``."""
    return jnp.broadcast_to(arr, jnp.shape(like_arr))


def split(operand: Any, sizes: Sequence[int], axis: int = 0) -> list[jax.Array]:
    """Cut an array along an axis into pieces of these sizes."""
    operand = array("split", operand)
    if min(sizes, default=0) < 0 or sum(sizes) != operand.shape[axis]:
        raise ValueError(f"split: sizes {sizes} do not make up an axis of {operand.shape[axis]}.")
    ends = list(itertools.accumulate(sizes))
    return [lax.slice_in_dim(operand, end - n, end, axis=axis) for n, end in zip(sizes, ends)]


def stack(operands: Sequence[Any], axis: int = 0) -> jax.Array:
    """Join arrays of one shape and dtype along a new axis."""
    expanded = [jnp.expand_dims(operand, axis) for operand in operands]
    return lax.concatenate(expanded, axis % expanded[0].ndim)


def unstack(x: Any, axis: int = 0) -> tuple[jax.Array, ...]:
    """The slices of an array along an axis."""
    return _unstack(x, axis=axis)


def tile(operand: Any, reps: Sequence[int]) -> jax.Array:
    """Repeat an array along each of its axes."""
    if len(reps) != jnp.ndim(operand):
        raise TypeError(f"tile needs one count for each of {jnp.ndim(operand)} axes, not {reps}.")
    return jnp.tile(operand, tuple(reps))


def scatter_sub(
    operand: Any, scatter_indices: Any, updates: Any, dimension_numbers: Any, **options: Any
) -> jax.Array:
    """As `scatter_add`, subtracting the updates."""
    return lax.scatter_add(operand, scatter_indices, lax.neg(updates), dimension_numbers, **options)


def composite(decomposition: Callable[..., Any], name: str, version: int = 0) -> Callable[..., Any]:
    """Return the decomposition, which is what a compiler runs for a composite that it lacks."""
    return decomposition


def polynomial(x: Any, coeffs: Sequence[Any], *, unroll: int | None = None) -> jax.Array:
    """The polynomial with these coefficients, the constant term first."""
    x = array("polynomial", x)
    *lower, highest = [jnp.asarray(c, x.dtype) for c in coeffs] or [jnp.zeros((), x.dtype)]
    total = jnp.broadcast_arrays(highest, x)[0]
    for coefficient in reversed(lower):
        total = total * x + coefficient
    return total


def prod(xs: Iterable[Any]) -> Any:
    """The product of Python numbers."""
    return math.prod(xs)
