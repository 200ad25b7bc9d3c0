"""The array API's ``unique_*`` functions, which came in 0.4.24 and take ``size`` from 0.4.29."""

from __future__ import annotations

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from ...keywords import unless_it_takes
from .functions import array


class UniqueAll(NamedTuple):
    values: jax.Array
    indices: jax.Array
    inverse_indices: jax.Array
    counts: jax.Array


class UniqueCounts(NamedTuple):
    values: jax.Array
    counts: jax.Array


class UniqueInverse(NamedTuple):
    values: jax.Array
    inverse_indices: jax.Array


def _unique_all(x: Any, /, *, size: int | None = None, fill_value: Any = None) -> UniqueAll:
    """The distinct elements, where each is first, where each element went, and how many of each."""
    x = array("unique", x)
    flat = x.ravel()
    # Each NaN counts as distinct here, and jnp.unique merges them to 0.4.23. So number the runs.
    order = jnp.argsort(flat)
    ordered = flat[order]
    starts = jnp.ones(flat.shape, bool).at[1:].set(ordered[1:] != ordered[:-1])
    runs = jnp.zeros_like(order).at[order].set(jnp.cumsum(starts) - 1)
    _, indices, counts = jnp.unique(runs, return_index=True, return_counts=True, size=size)
    values = flat[indices]
    if fill_value is not None:
        values = jnp.where(counts > 0, values, jnp.asarray(fill_value, x.dtype))
    return UniqueAll(values, indices, runs.reshape(x.shape), counts)


def _unique_counts(x: Any, /, *, size: int | None = None, fill_value: Any = None) -> UniqueCounts:
    """The distinct elements, and how many there are of each."""
    found = _unique_all(x, size=size, fill_value=fill_value)
    return UniqueCounts(found.values, found.counts)


def _unique_inverse(x: Any, /, *, size: int | None = None, fill_value: Any = None) -> UniqueInverse:
    """The distinct elements, and where each element went."""
    found = _unique_all(x, size=size, fill_value=fill_value)
    return UniqueInverse(found.values, found.inverse_indices)


def _unique_values(x: Any, /, *, size: int | None = None, fill_value: Any = None) -> jax.Array:
    """The distinct elements."""
    return _unique_all(x, size=size, fill_value=fill_value).values


unique_all = unless_it_takes(_unique_all, "size")
unique_counts = unless_it_takes(_unique_counts, "size")
unique_inverse = unless_it_takes(_unique_inverse, "size")
unique_values = unless_it_takes(_unique_values, "size")
