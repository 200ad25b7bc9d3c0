"""brainpy's ``bm.sparse``: products with sparse matrices, and changes of their format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._dispatch.primitives import Tracer
from ._csr_plain import entry_rows, has_bad_pointer, is_malformed, spoilt
from ._csr_product import CsrProduct, check_matrix
from ._ready import as_array, number_type, read_shape, sum_type

__all__ = ["coo_to_csr", "csr_to_coo", "csr_to_dense", "csrmv", "seg_matmul"]


class _SparseProduct(CsrProduct):
    """Return ``matrix @ vector``, or ``vector @ matrix`` with ``transpose=True``.

    ``data`` is one weight for all entries, or one for each. ``shape`` is that of the stored matrix.
    ``method`` chose a GPU kernel in brainpy 2.5, and has no effect.
    """

    def __call__(  # type: ignore[override]
        self,
        data: Any,
        indices: Any,
        indptr: Any,
        vector: Any,
        *,
        shape: tuple[int, int],
        transpose: bool = False,
        method: str | None = None,
    ) -> Any:
        return self._apply(data, indices, indptr, vector, shape, transpose)


csrmv = _SparseProduct("sparse.csrmv")


def csr_to_coo(indices: Any, indptr: Any) -> tuple[Any, Any]:
    """Return the row and the column of each entry."""
    indices, indptr = as_array(indices), as_array(indptr)
    rows = entry_rows(indices, indptr)
    fits = indptr.size <= jnp.iinfo(indices.dtype).max
    is_wrong = has_bad_pointer(indptr, indices.size)
    is_wrong = _checked("csr_to_coo", is_wrong, f"{indices.size} entries")
    return spoilt(rows.astype(indices.dtype) if fits else rows, is_wrong), indices


def coo_to_csr(pre_ids: Any, post_ids: Any, *, num_row: int) -> tuple[Any, Any]:
    """Return ``indices`` and ``indptr``. The entries of a row keep their order."""
    rows, columns = as_array(pre_ids), as_array(post_ids)
    if rows.ndim != 1 or rows.shape != columns.shape:
        raise ValueError(
            f"coo_to_csr: the ids have the shapes {rows.shape} and {columns.shape}. "
            "Give two vectors of one size."
        )
    is_wrong = _checked("coo_to_csr", _is_outside(rows, num_row), f"{num_row} rows")
    rows, columns = jax.lax.sort((rows.astype(int), columns), num_keys=1, is_stable=True)
    return columns, spoilt(jnp.searchsorted(rows, jnp.arange(num_row + 1)), is_wrong)


def csr_to_dense(data: Any, indices: Any, indptr: Any, *, shape: tuple[int, int]) -> Any:
    """Return the matrix with its zeros. Entries in one cell are summed."""
    data, indices, indptr = map(as_array, (data, indices, indptr))
    shape = read_shape("csr_to_dense", shape)
    check_matrix("csr_to_dense", data, indices, indptr, shape)
    is_wrong = _checked("csr_to_dense", is_malformed(indices, indptr, shape[1]), f"shape {shape}")
    cells = jnp.zeros(shape, number_type(data)).at[entry_rows(indices, indptr), indices.astype(int)]
    return spoilt(cells.add(data, mode="drop"), is_wrong)


def seg_matmul(A: Any, B: Any) -> Any:
    """Return ``A @ B``, of which one is ``{"data":, "index": (rows, columns), "shape":}``."""
    if isinstance(A, Mapping) == isinstance(B, Mapping):
        raise ValueError("seg_matmul: give one sparse matrix, as a dict, and one dense array.")
    is_left = isinstance(A, Mapping)
    matrix, dense = (A, as_array(B)) if is_left else (B, as_array(A).T)
    order = slice(None, None, 1 if is_left else -1)
    shape = read_shape("seg_matmul", matrix["shape"])
    targets, sources = [as_array(ids) for ids in matrix["index"]][order]
    size, inner = list(shape)[order]
    if dense.ndim not in (1, 2) or len(dense) != inner:
        raise ValueError(
            f"seg_matmul: the sparse matrix has the shape {shape}, so the dense one must be a "
            f"vector or matrix with {inner} {'rows' if is_left else 'columns'}."
        )
    is_wrong = _is_outside(targets, size) | _is_outside(sources, inner)
    is_wrong = _checked("seg_matmul", is_wrong, f"shape {shape}")
    data = as_array(matrix["data"])
    dtype = number_type(data, dense)
    terms = (dense.at[sources].get(mode="clip").astype(sum_type(dtype)).T * data).T
    result = spoilt(jax.ops.segment_sum(terms, targets, size).astype(dtype), is_wrong)
    return result if is_left else result.T


def _is_outside(ids: Any, size: int) -> Any:
    return ((ids < 0) | (ids.astype(int) >= size)).any()


def _checked(name: str, is_wrong: Any, matrix: str) -> Any:
    if not isinstance(is_wrong, Tracer) and np.asarray(is_wrong):
        raise IndexError(f"{name}: the indices do not fit a matrix of {matrix}.")
    return is_wrong
