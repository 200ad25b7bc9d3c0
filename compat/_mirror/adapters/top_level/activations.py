"""The functions of jax.nn that some releases lack, or call differently."""

from __future__ import annotations

import functools
import math
from typing import Any

import jax
import jax.numpy as jnp

from ...._dispatch.release import JAX_RELEASE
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
    x = inexact(array("squareplus", x))
    return _squareplus(x, inexact(array("squareplus", b)))


def _root(x: jax.Array, b: jax.Array) -> jax.Array:
    """``sqrt(x**2 + b)``, where the square may overflow."""
    plain = jnp.sqrt(x * x + b)
    return jnp.where(jnp.isinf(plain) & jnp.isfinite(b), jnp.abs(x), plain)


@jax.custom_jvp
def _squareplus(x: jax.Array, b: jax.Array) -> jax.Array:
    half_sum = jnp.abs(x) / 2 + _root(x, b) / 2
    return jnp.where(x < 0, b / 4 / half_sum, half_sum)  # The plain form cancels below zero.


_squareplus.defjvps(
    lambda tangent, y, x, b: tangent * jnp.where(x == jnp.inf, 1, y / _root(x, b)),
    lambda tangent, y, x, b: tangent / 4 / _root(x, b),
)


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
log1mexp.defjvps(lambda tangent, _, x: tangent * jnp.where(x < 0, jnp.nan, 1 / jnp.expm1(x)))


def logmeanexp(x: Any, axis: Any = None, where: Any = None, keepdims: bool = False) -> jax.Array:
    """``log(mean(exp(x)))``, without overflow."""
    x = array("logmeanexp", x)
    mask = jnp.broadcast_to(True if where is None else where, x.shape)
    total = jax.nn.logsumexp(jnp.where(mask, x, -math.inf), axis, keepdims=keepdims)
    return total - jnp.log(mask.sum(axis, total.dtype, keepdims=keepdims))


def logsumexp(original: Function) -> Function:
    # Before that, JAX lacks `where`, or lets a masked NaN into the gradient.
    if JAX_RELEASE >= (0, 5):
        return original

    @functools.wraps(original)
    def logsumexp(
        a: Any,
        axis: Any = None,
        b: Any = None,
        keepdims: bool = False,
        return_sign: bool = False,
        where: Any = None,
    ) -> Any:
        if where is not None:
            a = jnp.where(where, inexact(array("logsumexp", a)), -math.inf)
            b = b if b is None else jnp.where(where, b, 0)
        return original(a, axis, b, keepdims, return_sign)

    return logsumexp
