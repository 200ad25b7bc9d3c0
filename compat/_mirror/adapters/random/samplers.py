"""Samplers that some releases lack. Each makes the same draws from a key as JAX's own."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp

from ...keywords import Function, with_default


def shuffle(original: Function | None) -> Function:
    # JAX's own warns when called.
    def shuffle(key: Any, x: Any, axis: int = 0) -> jax.Array:
        """Shuffle each slice along an axis by itself."""
        if jnp.ndim(x) == 0:
            raise ValueError("shuffle needs an array with at least one axis.")
        return jax.random.permutation(key, x, axis, independent=True)

    return shuffle


def rademacher(original: Function) -> Function:
    return with_default(original, 1, "shape", ())


def lognormal(key: Any, sigma: Any = 1.0, shape: Any = None, dtype: Any = float) -> jax.Array:
    """Values whose logarithms are normal, with mean zero and deviation ``sigma``."""
    shape = sample_shape("lognormal", shape, sigma)
    normal = jax.random.normal(key, shape, dtype or float)
    return jnp.exp(normal * jnp.asarray(sigma, normal.dtype))


def triangular(
    key: Any, left: Any, mode: Any, right: Any, shape: Any = None, dtype: Any = float
) -> jax.Array:
    """Values whose density rises from ``left`` to ``mode`` and falls to ``right``."""
    u = jax.random.uniform(
        key, sample_shape("triangular", shape, left, mode, right), dtype or float
    )
    left, mode, right = (jnp.asarray(x, u.dtype) for x in (left, mode, right))
    width = right - left
    rising = left + jnp.sqrt(u * width * (mode - left))
    falling = right - jnp.sqrt((1 - u) * width * (right - mode))
    return jnp.where(u < (mode - left) / width, rising, falling)


def sample_shape(caller: str, shape: Any, *parameters: Any) -> tuple[int, ...]:
    needed = jnp.broadcast_shapes(*map(jnp.shape, parameters))
    if shape is not None and jnp.broadcast_shapes(shape, needed) != tuple(shape):
        raise ValueError(f"{caller}: parameters of shape {needed} do not fit the shape {shape}.")
    return needed if shape is None else tuple(shape)
