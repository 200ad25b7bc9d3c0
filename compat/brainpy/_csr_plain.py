"""CSR matrices in plain JAX."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp

from ._ready import fired, sum_type


def entry_rows(indices: Any, indptr: Any) -> Any:
    """Return the row of each entry. Padding, which no row has, gets the number of rows."""
    steps = jnp.zeros(indices.size, int).at[indptr.astype(int)].add(1, mode="drop")
    rows = jnp.cumsum(steps) - 1
    return jnp.where(rows < 0, indptr.size - 1, rows)


def is_malformed(indices: Any, indptr: Any, columns: int) -> Any:
    indices, indptr = indices.astype(int), indptr.astype(int)
    is_real = entry_rows(indices, indptr) < indptr.size - 1
    is_stray = is_real & ((indices < 0) | (indices >= columns))
    return is_stray.any() | has_bad_pointer(indptr, indices.size)


def has_bad_pointer(indptr: Any, entries: int) -> Any:
    bounds = jnp.concatenate([jnp.zeros(1, int), indptr.astype(int), jnp.full(1, entries)])
    return (jnp.diff(bounds) < 0).any()


def spoilt(result: Any, is_wrong: Any) -> Any:
    """Plain JAX and a GPU cannot raise, so their result must not pass for numbers."""
    is_whole = jnp.issubdtype(result.dtype, jnp.integer)
    mark = jnp.iinfo(result.dtype).max if is_whole else jnp.nan
    return jnp.where(is_wrong, jnp.asarray(mark, result.dtype), result)


def product(
    data: Any,
    indices: Any,
    indptr: Any,
    vector: Any,
    *,
    shape: tuple[int, int],
    transpose: bool = False,
    events: bool = False,
    outs: Any,
) -> Any:
    result = jnp.zeros(outs.shape, outs.dtype)
    if not (indices.size and vector.size and result.size):
        return result
    rows, columns = entry_rows(indices, indptr), indices.astype(int)
    sources, targets = (rows, columns) if transpose else (columns, rows)
    values = (fired(vector) if events else vector).at[sources].get(mode="clip")
    total = sum_type(outs.dtype)
    terms = jnp.where(rows < shape[0], data.astype(total) * values.astype(total), 0)
    result = result.astype(total).at[targets].add(terms, mode="drop").astype(outs.dtype)
    return spoilt(result, is_malformed(indices, indptr, shape[1]))


def outer_entries(indices: Any, indptr: Any, left: Any, right: Any) -> Any:
    """Return the cells of ``outer(left, right)`` that the matrix has."""
    if not (left.size and right.size):
        return jnp.zeros(indices.shape, left.dtype)
    rows = entry_rows(indices, indptr)
    cells = left.at[rows].get(mode="clip") * right.at[indices.astype(int)].get(mode="clip")
    return spoilt(jnp.where(rows < left.size, cells, 0), is_malformed(indices, indptr, right.size))
