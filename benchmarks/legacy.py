"""What `run` adds to the time that JAX takes to trace."""

from __future__ import annotations

import itertools
import operator
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp

from compat import legacy

from .timing import Row, at_most, seconds

_ROUNDS = 101


def _loss(weights: Any, x: Any) -> Any:
    for layer in weights:
        x = jax.nn.relu(x @ layer["w"] + layer["b"])
        x = (x - jnp.mean(x, axis=-1, keepdims=True)) * jax.lax.rsqrt(jnp.var(x) + 1e-5)
        x = jnp.where(x > 3, jnp.tanh(x), x.reshape(4, 8))
    return jnp.sum(x**2)


def _training_step() -> Callable[[], Any]:
    """Return what traces the gradient of a small network, anew at each call."""
    weights, x = [{"w": jnp.ones((8, 8)), "b": jnp.ones(8)}] * 12, jnp.ones((4, 8))

    def trace() -> None:
        def step(weights: Any, x: Any) -> Any:
            gradients = jax.grad(_loss)(weights, x)
            return jax.tree_util.tree_map(lambda w, g: w - 0.1 * g, weights, gradients)

        jax.make_jaxpr(step)(weights, x)

    return trace


def tracing_under_run() -> Iterator[Row]:
    trace, settings = _training_step(), {"`run`": None, "`run --like 0.4.13`": "0.4.13"}
    times: dict[str, list[float]] = {label: [] for label in ("plain", *settings)}
    for _, label in itertools.product(range(_ROUNDS), times):
        if label in settings:
            legacy.install(like=settings[label])
        trace()  # Installing spoils what Python has specialised, which a real run pays for once.
        times[label].append(seconds(trace))
        legacy.uninstall()
    plain = statistics.median(times["plain"])
    for label in settings:
        measure = f"Tracing a training step under {label}, against without"
        # Round by round, since the machine's speed drifts by more than what is measured.
        ratio = statistics.median(map(operator.truediv, times[label], times["plain"]))
        yield at_most(measure, ratio * plain, plain, 1.05)


MEASURES = [tracing_under_run]
