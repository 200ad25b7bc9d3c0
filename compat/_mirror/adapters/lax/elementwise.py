"""The elementwise functions of jax.lax that some releases lack. They agree to a few roundings."""

from __future__ import annotations

import math
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

_LN2 = math.log(2)


def exp2(x: Any) -> jax.Array:
    """Two to the power ``x``."""
    x = _inexact("exp2", x)
    return lax.pow(jnp.full_like(x, 2), x)


def log2(x: Any) -> jax.Array:
    """The logarithm to base two, exact at its powers."""
    x = _inexact("log2", x)
    return jnp.log2(x) if jnp.iscomplexobj(x) else _real_log2(x)


@jax.custom_jvp
def _real_log2(x: jax.Array) -> jax.Array:
    rough = jnp.log2(x)
    whole = jnp.round(rough)
    return jnp.where(lax.pow(jnp.full_like(x, 2), whole) == x, whole, rough)


_real_log2.defjvps(lambda tangent, _, x: tangent / x / _LN2)


def exp2m1(x: Any) -> jax.Array:
    """``2**x - 1``, accurate near zero."""
    x = _inexact("exp2m1", x)
    small = jnp.abs(x) < 1
    return jnp.where(small, lax.expm1(jnp.where(small, x, 0) * _LN2), jnp.power(2, x) - 1)


def log2p1(x: Any) -> jax.Array:
    """``log2(1 + x)``, accurate near zero."""
    x = _inexact("log2p1", x)
    small = jnp.abs(x) < 0.5
    near_zero = lax.log1p(jnp.where(small, x, 0)) / _LN2
    return jnp.where(small, near_zero, log2(1 + jnp.where(small, 0, x)))


def one_minus_square(x: Any) -> jax.Array:
    """``1 - x**2``, accurate near one."""
    return _one_minus_square(jnp.asarray(x))


@jax.custom_jvp
def _one_minus_square(x: jax.Array) -> jax.Array:
    return (1 - x) * (1 + x)


# The product rule gives (1 - x) - (1 + x), which is zero for a small x.
_one_minus_square.defjvps(lambda tangent, _, x: -2 * x * tangent)


def fmuladd(a: Any, b: Any, c: Any) -> jax.Array:
    """``a * b + c``, which the compiler may round once or twice."""
    return lax.add(lax.mul(a, b), c)


def acospi(x: Any) -> jax.Array:
    """The arc cosine, in half turns."""
    return lax.acos(x) / math.pi


def asinpi(x: Any) -> jax.Array:
    """The arc sine, in half turns."""
    return lax.asin(x) / math.pi


def atanpi(x: Any) -> jax.Array:
    """The arc tangent, in half turns."""
    return lax.atan(x) / math.pi


def atan2pi(x: Any, y: Any) -> jax.Array:
    """The arc tangent of ``x / y``, in half turns."""
    return lax.atan2(x, y) / math.pi


def sinpi(x: Any) -> jax.Array:
    """``sin(pi * x)``, exact at whole and half numbers."""
    sine, _ = _sine_and_cosine(_inexact("sinpi", x))
    return sine


def cospi(x: Any) -> jax.Array:
    """``cos(pi * x)``, exact at whole and half numbers."""
    _, cosine = _sine_and_cosine(_inexact("cospi", x))
    return cosine


def tanpi(x: Any) -> jax.Array:
    """``tan(pi * x)``, zero at whole numbers and infinite at half numbers."""
    return _tanpi(_inexact("tanpi", x))


@jax.custom_jvp
def _tanpi(x: jax.Array) -> jax.Array:
    sine, cosine = _sine_and_cosine(x)
    return sine / cosine


_tanpi.defjvps(lambda tangent, y, x: tangent * (math.pi * (1 + y * y)))


def _sine_and_cosine(x: jax.Array) -> tuple[jax.Array, jax.Array]:
    # Both reductions are exact, unlike a product of pi and a large x.
    within_turn = lax.rem(x, jnp.full_like(x, 2))
    quarters = jnp.round(2 * within_turn)
    angle = (within_turn - quarters / 2) * math.pi
    sine, cosine, quadrant = lax.sin(angle), lax.cos(angle), quarters % 4
    # The sign of a zero decides that of tanpi's infinities. IEEE 754 makes cospi's positive.
    opposite = lax.sin((quarters / 2 - within_turn) * math.pi)
    is_odd, is_late = quadrant % 2 == 1, quadrant >= 2
    return (
        jnp.where(is_odd, cosine, sine) * jnp.where(is_late, -1, 1),
        jnp.where(is_odd, jnp.where(is_late, sine, opposite), jnp.where(is_late, -cosine, cosine)),
    )


def polygamma(m: Any, x: Any) -> jax.Array:
    """The ``m``-th derivative of digamma. Here ``m`` is a float that holds a whole number."""
    from jax.scipy import special

    return special.polygamma(_inexact("polygamma", m).astype(int), x)


def _inexact(caller: str, x: Any) -> jax.Array:
    x = jnp.asarray(x)
    if not jnp.issubdtype(x.dtype, jnp.inexact):
        raise TypeError(f"{caller} does not accept dtype {x.dtype}. Convert it to a float first.")
    return x
