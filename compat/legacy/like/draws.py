"""The samplers that make other numbers of the same bits."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, random

from ..._dispatch.choices import first_found
from ..hooks import Swap
from .operands import may_hold
from .restorer import Function, Restorer
from .streams import FreshCaches

# Every sampler of the gamma family comes down to this, and its derivative does not depend on it.
_one_gamma = first_found(
    "sampler of one gamma variate", "jax._src.random.core:_gamma_one", "jax._src.random:_gamma_one"
)


def _one_old_gamma(key: Any, alpha: Any, log_space: bool) -> Any:
    """Below 1, a draw for alpha + 1 is scaled by a power of u. It is now by a power of 1 - u."""
    is_small = alpha < 1
    unscaled = _one_gamma(key, jnp.where(is_small, alpha + 1, alpha), log_space)
    u = random.uniform(random.split(key)[1], (), alpha.dtype)
    if log_space:
        return unscaled + jnp.where(is_small, jnp.log(u) * (1 / alpha), 0)
    draw = unscaled * jnp.where(is_small, u ** (1 / alpha), 1)
    return jnp.where(draw == 0, jnp.finfo(draw.dtype).tiny, draw)


def _old_gamma() -> Iterator[Any]:
    yield Swap(sys.modules[_one_gamma.__module__], "_gamma_one", _one_old_gamma)
    yield FreshCaches()


def _below(limit: float, *parameters: Any) -> bool:
    return any(may_hold(lambda x: x < limit, each) for each in parameters)


_HAS_SMALL_SHAPE: dict[str, Function] = {
    "gamma": lambda key, a, *_, **__: _below(1, a),
    "loggamma": lambda key, a, *_, **__: _below(1, a),
    "beta": lambda key, a, b, *_, **__: _below(1, a, b),
    "dirichlet": lambda key, alpha, *_, **__: _below(1, alpha),
    "chisquare": lambda key, df, *_, **__: _below(2, df),
    "t": lambda key, df, *_, **__: _below(2, df),
    "f": lambda key, dfnum, dfden, *_, **__: _below(2, dfnum, dfden),
    "generalized_normal": lambda key, p, *_, **__: may_hold(lambda p: p > 1, p),
    "ball": lambda key, d, p=2, *_, **__: may_hold(lambda p: p > 1, p),
}
GAMMA = {
    f"jax.random.{name}": Restorer(affects, hooks=_old_gamma)
    for name, affects in _HAS_SMALL_SHAPE.items()
}


def _has_high_rate(key: Any, lam: Any, shape: Any = None, dtype: Any = None) -> bool:
    is_one_draw = np.prod(np.shape(lam) if shape is None else shape) <= 1
    return not is_one_draw and may_hold(lambda rate: rate >= 10, lam)


def _poisson(own: Function, key: Any, lam: Any, shape: Any = None, dtype: Any = int) -> Any:
    draws = own(key, lam, shape, dtype)  # Those at low rates are as they were.
    return _redraw_high_rates(key, jnp.asarray(lam, np.float32), draws)


@jax.jit
def _redraw_high_rates(key: Any, rate: Any, draws: Any) -> Any:
    """Hörmann's transformed rejection (1993), in rounds until every cell has had a success.

    A cell keeps its last success, where JAX now keeps the first. So the cells with low rates
    matter too: they take part, at a rate of 100,000.
    """
    rate = jnp.broadcast_to(lax.stop_gradient(rate), draws.shape)
    is_high = rate >= 10
    rate = jnp.where(is_high, rate, 1e5)
    b = 0.931 + 2.53 * jnp.sqrt(rate)
    a = 0.02483 * b - 0.059

    def attempt(state: Any) -> Any:
        key, counts, is_done = state
        key, *sources = random.split(key, 3)
        u, v = (random.uniform(source, rate.shape, rate.dtype) for source in sources)
        u -= 0.5
        margin = 0.5 - abs(u)
        count = jnp.floor((2 * a / margin + b) * u + rate + 0.43)
        is_in_box = (margin >= 0.07) & (v <= 0.9277 - 3.6224 / (b - 2))
        is_possible = (count >= 0) & ((margin >= 0.013) | (v <= margin))
        height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b)
        log_mass = count * jnp.log(rate) - rate - lax.lgamma(count + 1)
        succeeds = is_in_box | (is_possible & (jnp.log(height) <= log_mass))
        return key, jnp.where(succeeds, count, counts), is_done | succeeds

    _, counts, _ = lax.while_loop(lambda state: ~state[2].all(), attempt, attempt((key, 0, False)))
    return jnp.where(is_high, counts.astype(draws.dtype), draws)


POISSON = Restorer(_has_high_rate, _poisson)


def _is_narrow(key: Any, shape: Any, minval: Any, maxval: Any, dtype: Any = int) -> bool:
    is_new = getattr(jax.config, "jax_safer_randint", True)
    return is_new and np.dtype(dtype).kind in "iu" and np.dtype(dtype).itemsize < 4


def _randint(own: Function, key: Any, shape: Any, minval: Any, maxval: Any, dtype: Any) -> Any:
    shape = own(key, shape, minval, maxval, dtype).shape  # JAX checks the call.
    return _narrow_integers(key, minval, maxval, shape, np.dtype(dtype))


@functools.partial(jax.jit, static_argnums=(3, 4))
def _narrow_integers(key: Any, low: Any, high: Any, shape: Any, dtype: Any) -> Any:
    """Two words of the dtype's width, reduced modulo the span in arithmetic of that width."""
    limits = np.iinfo(dtype)
    low, high = (
        jnp.broadcast_to(jnp.clip(bound.astype(np.float32), limits.min, top), shape).astype("i4")
        for bound, top in [(low, limits.max), (high, limits.max + 1)]
    )
    span = jnp.maximum(high - low, 1).astype("u4")
    upper, lower = (
        random.bits(each, shape, f"uint{limits.bits}").astype("u4") % span
        for each in random.split(key)
    )
    word = 2**limits.bits
    weight = (2 ** (limits.bits // 2) % span) ** 2 % word % span
    return (low + ((upper * weight + lower) % word % span).astype("i4")).astype(dtype)


NARROW_RANDINT = Restorer(_is_narrow, _randint)


def _logistic(own: Function, key: Any, shape: Any = (), dtype: Any = float) -> Any:
    draws = own(key, shape, dtype)
    u = random.uniform(key, draws.shape, draws.dtype, jnp.finfo(draws.dtype).eps)
    return jnp.log(u / (1 - u))


LOGISTIC = Restorer(lambda key, shape=(), dtype=None: True, _logistic)


def _ends_in_outcomes(key: Any, n: Any, p: Any, *, shape: Any = None, **_: Any) -> bool:
    return shape is not None and tuple(shape[-1:]) == np.shape(p)[-1:]


def _multinomial(own: Function, key: Any, n: Any, p: Any, *, shape: Any, **options: Any) -> Any:
    return own(key, n, p, shape=shape[:-1], **options)


MULTINOMIAL = Restorer(_ends_in_outcomes, _multinomial)
