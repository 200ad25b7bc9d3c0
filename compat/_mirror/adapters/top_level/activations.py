"""The functions of jax.nn that some releases lack, or call differently."""

from __future__ import annotations

import functools
import math
from typing import Any

import jax
import jax.numpy as jnp

from ...keywords import Function, parameter
from ..numpy.functions import array, inexact


def softmax(original: Function) -> Function:
    # To 0.4.26, where needs initial. Later it warns, and then it is gone.
    found = parameter(original, "initial")
    needs_initial = found is not None and found.default is None

    @functools.wraps(original)
    def softmax(x: Any, axis: Any = -1, where: Any = None, initial: Any = None) -> Any:
        if not needs_initial:  # It only ever shifted the exponents, which leaves the result alone.
            return original(x, axis, where)
        if where is not None and initial is None:
            initial = -math.inf
        return original(x, axis, where, initial)

    return softmax


def normalize(original: Function | None) -> Function:
    return jax.nn.standardize  # JAX's own alias warns when called.


def identity(x: Any) -> jax.Array:
    """Return ``x`` as an array."""
    return array("identity", x)


def mish(x: Any) -> jax.Array:
    """``x * tanh(softplus(x))``."""
    return array("mish", x) * jnp.tanh(jax.nn.softplus(x))


def squareplus(x: Any, b: Any = 4) -> jax.Array:
    """``(x + sqrt(x**2 + b)) / 2``."""
    x = array("squareplus", x)
    return (x + jnp.sqrt(x * x + b)) / 2


def sparse_plus(x: Any) -> jax.Array:
    """Zero below -1, ``x`` above 1, and a parabola between."""
    x = inexact(array("sparse_plus", x))  # An unsigned type cannot hold the bound of -1.
    return jnp.where(x >= 1, x, jnp.square(jnp.clip(x, -1, 1) + 1) / 4)


def sparse_sigmoid(x: Any) -> jax.Array:
    """Zero below -1, one above 1, and a line between."""
    return jnp.clip(array("sparse_sigmoid", x) + 1.0, 0, 2) / 2


@jax.custom_jvp
def log1mexp(x: Any) -> jax.Array:
    """``log(1 - exp(-x))``, accurate for small and for large ``x``."""
    x = array("log1mexp", x)
    return jnp.where(x > math.log(2), jnp.log1p(-jnp.exp(-x)), jnp.log(-jnp.expm1(-x)))


# The branch that is not taken would make the gradient NaN.
log1mexp.defjvps(lambda tangent, _, x: tangent / jnp.expm1(x))


def logmeanexp(x: Any, axis: Any = None, where: Any = None, keepdims: bool = False) -> jax.Array:
    """``log(mean(exp(x)))``, without overflow."""
    x = array("logmeanexp", x)
    mask = jnp.broadcast_to(True if where is None else where, x.shape)
    total = jax.nn.logsumexp(jnp.where(mask, x, -math.inf), axis, keepdims=keepdims)
    return total - jnp.log(mask.sum(axis, total.dtype, keepdims=keepdims))
