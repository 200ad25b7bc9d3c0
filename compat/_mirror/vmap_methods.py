"""What ``vmap_method`` and the older ``vectorized`` mean for a call that leaves JAX."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from .._dispatch.release import JAX_RELEASE

LOOPS = ("sequential", "sequential_unrolled")
_METHODS = (*LOOPS, "expand_dims", "broadcast_all", "legacy_vectorized")
# JAX keeps its list of methods inside each function, so no probe can tell.
_UNROLLS = JAX_RELEASE >= (0, 5, 1)

Dims = Sequence["int | None"]


def choose(caller: str, vectorized: bool | None, vmap_method: str | None) -> str:
    """Return the method that a call asks for. With neither keyword it is a loop, as it was."""
    if vmap_method is None:
        return "legacy_vectorized" if vectorized else "sequential"
    if vectorized is not None:
        raise ValueError(f"{caller} takes vectorized or vmap_method, but got both.")
    if vmap_method not in _METHODS:
        raise ValueError(f"{caller}: vmap_method must be one of {_METHODS}, not {vmap_method!r}.")
    return "sequential" if vmap_method in LOOPS and not _UNROLLS else vmap_method


def loop(call: Callable[..., Any], operands: Sequence[Any], dims: Dims) -> list[Any]:
    """Call once for each row of the mapped operands."""
    mapped = {i: jnp.moveaxis(operands[i], dim, 0) for i, dim in enumerate(dims) if dim is not None}
    return jax.lax.map(lambda row: call(*(row.get(i, x) for i, x in enumerate(operands))), mapped)


def batch_first(method: str, operands: Sequence[Any], dims: Dims) -> tuple[int, list[Any]]:
    """Return the batch's size, and the operands of one call for the whole batch."""
    size = next(x.shape[dim] for x, dim in zip(operands, dims) if dim is not None)
    leading = {"broadcast_all": (size,), "expand_dims": (1,), "legacy_vectorized": ()}[method]
    return size, [
        jax.lax.broadcast(x, leading) if dim is None else jnp.moveaxis(x, dim, 0)
        for x, dim in zip(operands, dims)
    ]
