"""CSR products in Pallas: one program for each row, which takes 128 entries at a time."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp

from .. import pallas as pl
from ._csr_plain import spoilt

_LANES = 128


def product(
    data: Any,
    indices: Any,
    indptr: Any,
    vector: Any,
    *,
    shape: tuple[int, int],
    transpose: bool,
    events: bool,
    interpret: bool = False,
) -> Any:
    rows, columns = shape
    entries, is_shared = indices.size, data.size == 1
    dtype = jnp.promote_types(data.dtype, jnp.float32)

    def kernel(data: Any, indices: Any, indptr: Any, vector: Any, *refs: Any) -> None:
        out, faults = refs[2:]  # After the zeros that they start as.
        row = pl.program_id(0)
        first, last = indptr[row], indptr[row + 1]
        is_sound = (first >= 0) & (first <= last) & (last <= entries)
        end = jnp.where(is_sound, last, first)
        if transpose and events:
            end = jnp.where(vector[row] != 0, end, first)

        def take(carry: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
            start, sums, strays = carry
            places = start + jnp.arange(_LANES, dtype=start.dtype)
            is_real = places < end
            column = pl.load(indices, places, mask=is_real, other=0)
            is_used = is_real & (column >= 0) & (column < columns)
            weight = data[0] if is_shared else pl.load(data, places, mask=is_used, other=0)
            value = vector[row] if transpose else pl.load(vector, column, mask=is_used, other=0)
            term = jnp.where(value != 0, weight, 0) if events else weight * value
            if transpose:
                pl.atomic_add(out, column, term, mask=is_used)
            else:
                sums += jnp.where(is_used, term, 0)
            return start + _LANES, sums, strays + (is_real & ~is_used).astype(jnp.int32)

        start = first, jnp.zeros(_LANES, dtype), jnp.zeros(_LANES, jnp.int32)
        sums, strays = jax.lax.while_loop(lambda carry: carry[0] < end, take, start)[1:]
        if not transpose:
            out[row] = sums.sum()

        is_wrong = ~is_sound | (strays.sum() > 0)
        pl.store(faults, jnp.arange(1), 1, mask=is_wrong[None])

    zeros = jnp.zeros(columns if transpose else rows, dtype), jnp.zeros(1, jnp.int32)
    result, faults = pl.pallas_call(
        kernel,
        [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in zeros],
        grid=rows,
        input_output_aliases={4: 0, 5: 1},
        compiler_params=pl.CompilerParams(num_warps=2),
        interpret=interpret,
    )(data.astype(dtype), indices.astype(int), indptr.astype(int), vector.astype(dtype), *zeros)
    return spoilt(result, faults[0] != 0).astype(data.dtype)
