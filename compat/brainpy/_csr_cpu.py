"""CSR products on the CPU. Each kernel checks every index that it follows.

A large product is a `jax.vmap` over blocks of rows, so it shares the cores as any batch does. The
blocks depend on the shapes alone, so the rounding does not depend on the machine.
"""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np

from ..ops.custom_op import CustomOp
from . import _csr_plain

_ENTRIES_PER_BLOCK = 2**16
_MOST_PARTIAL_SUMS = 8
_BAD_POINTER = "indptr must not decrease, and must lie between 0 and the number of entries."
_BAD_INDEX = "indices holds a column outside the matrix. Check shape=(rows, columns)."
# Unsigned, so that one comparison finds a negative index too, and numba does not wrap it.
_place = np.uint64


@numba.njit(inline="always")
def _entries(indices: Any, indptr: Any, row: int) -> tuple[Any, Any]:
    start, end = _place(indptr[row]), _place(indptr[row + 1])
    if start > end or end > _place(indices.size):
        raise IndexError(_BAD_POINTER)
    return start, end


@numba.njit(inline="always")
def _column(indices: Any, entry: Any, columns: int) -> Any:
    column = _place(indices[entry])
    if column >= _place(columns):
        raise IndexError(_BAD_INDEX)
    return column


def _gather_kernel(events: bool, is_shared: bool, **_: Any) -> Any:
    # Only the order of the sum is free, which lets LLVM vectorise it.
    @numba.njit(fastmath={"reassoc", "contract"})
    def gather(data: Any, indices: Any, indptr: Any, vector: Any, first: Any, out: Any) -> None:
        zero, last = out.dtype.type(0), _place(vector.size - 1)
        for row in range(first[()], min(first[()] + out.size, indptr.size - 1)):
            start, end = _entries(indices, indptr, row)
            total, is_stray = zero, False
            for entry in range(start, end):
                # With no branch: read a cell that exists, and complain afterwards.
                column = _place(indices[entry])
                is_stray |= bool(column > last)
                value = vector[min(column, last)]
                weight = data[0] if is_shared else data[entry]
                if events:
                    total += weight if value != 0 else zero
                else:
                    total += weight * value
            if is_stray:
                raise IndexError(_BAD_INDEX)
            out[row - first[()]] = total

    return gather


def _scatter_kernel(events: bool, is_shared: bool, **_: Any) -> Any:
    def scatter(
        data: Any, indices: Any, indptr: Any, vector: Any, first: Any, out: Any, block: int
    ) -> None:
        for row in range(first[()], min(first[()] + block, vector.size)):
            value = vector[_place(row)]
            if events and value == 0:
                continue
            start, end = _entries(indices, indptr, row)
            shared = data[0]
            for entry in range(start, end):
                weight = shared if is_shared else data[entry]
                if events:
                    out[_column(indices, entry, out.size)] += weight
                else:
                    out[_column(indices, entry, out.size)] += weight * value

    return scatter


def _outer_kernel(indices: Any, indptr: Any, left: Any, right: Any, out: Any) -> None:
    for row in range(left.size):
        start, end = _entries(indices, indptr, row)
        for entry in range(start, end):
            out[entry] = left[row] * right[_column(indices, entry, right.size)]


_gather = CustomOp("csrmv", cpu_kernel_generator=_gather_kernel)
_scatter = CustomOp("csrmv", cpu_kernel_generator=_scatter_kernel)
outer_entries = CustomOp(
    "csrmv_weight_gradient",
    _outer_kernel,
    out_shapes=lambda indices, indptr, left, right: jax.ShapeDtypeStruct(indices.shape, left.dtype),
    reference=_csr_plain.outer_entries,
)


def product(
    data: Any,
    indices: Any,
    indptr: Any,
    vector: Any,
    *,
    shape: tuple[int, int],
    transpose: bool,
    events: bool,
) -> Any:
    rows, columns = shape
    blocks = indices.size // _ENTRIES_PER_BLOCK
    if transpose:
        # Each block has a sum of its own to clear and to add, and few events are little work.
        blocks = (
            1 if events else min(blocks // 2, _MOST_PARTIAL_SUMS, indices.size // (8 * columns))
        )
    block = -(-rows // max(blocks, 1))
    options = {"events": events, "is_shared": data.size == 1}
    outs = jax.ShapeDtypeStruct((columns if transpose else block,), data.dtype)

    def run(first: Any) -> Any:
        if transpose:
            return _scatter(data, indices, indptr, vector, first, outs=outs, block=block, **options)
        return _gather(data, indices, indptr, vector, first, outs=outs, **options)

    firsts = np.arange(0, rows, block, dtype=np.int32)
    if firsts.size == 1:
        return run(firsts[0])
    parts = jax.vmap(run)(firsts)
    return sum(parts[1:], parts[0]) if transpose else jnp.ravel(parts)[:rows]
