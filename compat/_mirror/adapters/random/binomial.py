"""jax.random.binomial for releases before 0.4.23, with the draws that later ones make from a key.

Small means count geometric waiting times (Devroye's second waiting-time method). Large ones use
BTRS, from W. Hörmann, "The generation of binomial random variates" (1993). The order in which keys
are split, and the values given to idle lanes, are what makes the draws agree.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..numpy.functions import array, inexact
from .samplers import sample_shape

# What Stirling's formula lacks of log(k!). JAX uses the last value for every larger k.
_STIRLING_ERRORS = np.array(
    [
        math.lgamma(k + 1) - (k + 0.5) * math.log(k + 1) + k + 1 - math.log(math.tau) / 2
        for k in range(10)
    ]
)


def binomial(key: Any, n: Any, p: Any, shape: Any = None, dtype: Any = float) -> jax.Array:
    """The number of successes in ``n`` trials of probability ``p``, as a float."""
    dtype = jax.dtypes.canonicalize_dtype(dtype or float)
    if not jnp.issubdtype(dtype, jnp.floating):
        raise ValueError(f"binomial needs a float dtype, not {dtype}.")
    n, p = array("binomial", n), inexact(array("binomial", p))
    return _draw(key, n, p, sample_shape("binomial", shape, n, p)).astype(dtype)


@functools.partial(jax.jit, static_argnums=3)
def _draw(key: Any, n: jax.Array, p: jax.Array, shape: tuple[int, ...]) -> jax.Array:
    n, p = jnp.broadcast_to(n.astype(p.dtype), shape), jnp.broadcast_to(p, shape)
    rarer = jnp.where(p < 0.5, p, 1 - p)
    is_valid = (rarer >= 0) & (n >= 0)
    rarer = jnp.where(rarer >= 0, rarer, 0.01)
    is_small = ~(n >= 0) | (n * rarer <= 10)
    n = jnp.floor(n)
    rare_events = jnp.where(
        is_small,
        _by_waiting(key, jnp.where(is_small, n, 0), rarer),
        _by_rejection(key, jnp.where(is_small, 1e4, n), jnp.where(is_small, 0.5, rarer)),
    )
    successes = jnp.where(p < 0.5, rare_events, n - rare_events)
    return jnp.where(is_valid, jnp.where(jnp.isinf(n), n, successes), jnp.nan)


def _by_waiting(key: Any, n: jax.Array, p: jax.Array) -> jax.Array:
    def wait(state: Any) -> Any:
        key, trials, events = state
        use, key = jax.random.split(key)
        gap = jnp.ceil(jnp.log(jax.random.uniform(use, n.shape, n.dtype)) / jnp.log1p(-p))
        return key, trials + gap, events + (trials <= n)

    start = (key, jnp.zeros(n.shape, n.dtype), jnp.full(n.shape, -1, n.dtype))
    return jax.lax.while_loop(lambda state: (state[1] <= n).any(), wait, start)[2]


def _by_rejection(key: Any, n: jax.Array, p: jax.Array) -> jax.Array:
    deviation, odds, mode = jnp.sqrt(n * p * (1 - p)), p / (1 - p), jnp.floor((n + 1) * p)
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * p

    def error(k: jax.Array) -> jax.Array:
        return jnp.asarray(_STIRLING_ERRORS, n.dtype)[jnp.clip(k, 0, 9).astype(np.int32)]

    def log_ratio_to_mode(k: jax.Array) -> jax.Array:
        terms = (
            (mode + 0.5) * jnp.log((mode + 1) / (odds * (n - mode + 1))),
            (n + 1) * jnp.log((n - mode + 1) / (n - k + 1)),
            (k + 0.5) * jnp.log(odds * (n - k + 1) / (k + 1)),
            *(error(mode), error(n - mode), -error(k), -error(n - k)),
        )
        return functools.reduce(jnp.add, terms)

    def propose(state: Any) -> Any:
        key, is_done, drawn = state
        key, *uses = jax.random.split(key, 3)
        u, v = (jax.random.uniform(use, n.shape, n.dtype) for use in uses)
        u -= 0.5
        margin = 0.5 - jnp.abs(u)
        k = jnp.floor((2 * a / margin + b) * u + (n * p + 0.5))
        height = jnp.log(v * ((2.83 + 5.1 / b) * deviation) / (a / (margin * margin) + b))
        is_in_box = (margin >= 0.07) & (v <= 0.92 - 4.2 / b)
        is_kept = is_in_box | (~((k < 0) | (k > n)) & (height <= log_ratio_to_mode(k)))
        return key, is_done | is_kept, jnp.where(is_kept, k, drawn)

    start = (key, jnp.zeros(n.shape, bool), jnp.zeros(n.shape, n.dtype))
    return jax.lax.while_loop(lambda state: ~state[1].all(), propose, start)[2]
