"""The products of `_random_cpu` in plain JAX, with all lines' streams in step."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ._csr_plain import spoilt
from ._random_cpu import LEAST_UNIFORM, WORDS
from ._ready import fired


def _draw(state: list[Any]) -> tuple[list[Any], Any]:
    state = [
        ((word & np.uint32(mask)) << shift) ^ (((word << up) ^ word) >> down)
        for word, (_, mask, up, down, shift) in zip(state, WORDS)
    ]
    return state, state[0] ^ state[1] ^ state[2]


def product(
    vector: Any,
    weights: tuple[Any, ...],
    longest_gap: Any,
    seed: Any,
    *,
    size: int,
    distribution: str,
    events: bool,
    by_output: bool,
) -> Any:
    first, second = weights[0], weights[-1]
    dtype = jnp.promote_types(first.dtype, jnp.float32)
    if not (size and vector.size):
        return jnp.zeros(size, first.dtype)
    values = (fired(vector) if events else vector).astype(dtype)
    lines, length = (size, vector.size) if by_output else (vector.size, size)
    gaps = jnp.maximum(longest_gap, 1).astype(jnp.uint32)

    def draw_weight(state: list[Any]) -> tuple[list[Any], Any]:
        if distribution == "homo":
            return state, first
        state, bits = _draw(state)
        unit = bits.astype(dtype) * 2.0**-32
        if distribution == "uniform":
            return state, first + unit * (second - first)
        state, bits = _draw(state)
        radius = jnp.sqrt(-2 * jnp.log(jnp.maximum(unit, LEAST_UNIFORM)))
        return state, first + second * radius * jnp.sin(2 * np.pi * (bits.astype(dtype) * 2.0**-32))

    def add_entries(carry: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
        state, places, out = carry
        state, weight = draw_weight(state)
        if by_output:
            out += jnp.where(places < length, weight * values.at[places].get(mode="clip"), 0)
        else:
            out = out.at[places].add(weight * values, mode="drop")
        state, bits = _draw(state)
        return state, jnp.minimum(places + bits % gaps + 1, length), out

    seeds = seed + jnp.arange(lines, dtype=jnp.uint32)
    state, bits = _draw([seeds + offset for offset, *_ in WORDS])
    start = state, jnp.minimum(bits % gaps, length), jnp.zeros(size, dtype)
    out = jax.lax.while_loop(lambda carry: (carry[1] < length).any(), add_entries, start)[2]
    return spoilt(out.astype(first.dtype), longest_gap < 1)
