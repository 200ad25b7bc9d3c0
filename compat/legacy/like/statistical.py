"""The earlier results of statistics and special functions."""

from __future__ import annotations

import functools
import inspect
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax.scipy.special import betaln, gammaln, xlog1py, xlogy

from .operands import as_inexact, kind, may_hold
from .restorer import Function, Restorer


def _is_one_row(rows: Any, rowvar: bool) -> bool:
    return not rowvar and np.ndim(rows) == 2 and np.shape(rows)[0] == 1


def _as_variables(own: Any, m: Any, y: Any = None, *options: Any, **named: Any) -> Any:
    return own(m[0], y[0] if _is_one_row(y, False) else y, *options, **named)


ONE_ROW = {
    "jax.numpy.cov": Restorer(
        lambda m, y=None, rowvar=True, *_, **__: _is_one_row(m, rowvar),
        _as_variables,
    ),
    "jax.numpy.corrcoef": Restorer(
        lambda x, y=None, rowvar=True, *_, **__: _is_one_row(x, rowvar),
        lambda own, x, *options, **named: _as_variables(own, x, *options, **named),
    ),
}


def _ranks_differ(a: Any, method: str = "average", **_: Any) -> bool:
    return method != "average" or (kind(a) == "f" and may_hold(np.isnan, a))


def _rankdata(own: Function, a: Any, method: str = "average", **options: Any) -> Any:
    if kind(a) == "f":  # Integers in the same order, with each NaN a value of its own at the end.
        cells = jnp.ravel(a)
        places = jnp.searchsorted(jnp.sort(cells), cells)
        places += jnp.where(jnp.isnan(cells), jnp.cumsum(jnp.isnan(cells), dtype=places.dtype), 0)
        a = places.reshape(np.shape(a))
    ranks = own(a, method, **options)
    return ranks if method == "average" else ranks.astype(int)


RANKDATA = Restorer(_ranks_differ, _rankdata)


def _may_have_poles(x: Any) -> bool:
    return kind(x) in "if" and may_hold(lambda x: np.signbit(x) & (x == np.floor(x)), x)


def _at_poles(value: float, own: Function, x: Any) -> Any:
    x = as_inexact(x)
    is_pole = jnp.signbit(x) & (x == jnp.floor(x))
    return jnp.where(is_pole, value, own(jnp.where(is_pole, 1, x)))


POLES = {
    "jax.scipy.special.gamma": Restorer(_may_have_poles, functools.partial(_at_poles, np.inf)),
    "jax.scipy.special.gammasgn": Restorer(_may_have_poles, functools.partial(_at_poles, 1.0)),
}


# Each takes JAX's parameters, and gives the logarithm of the mass and where that formula applied.


def _poisson(k: Any, mu: Any) -> Any:
    return xlogy(k, mu) - gammaln(k + 1) - mu, k >= 0


def _bernoulli(k: Any, p: Any) -> Any:
    return xlogy(k, p) + xlog1py(1 - k, -p), (k >= 0) & (k <= 1)


def _geom(k: Any, p: Any) -> Any:
    return xlog1py(k - 1, -p) + jnp.log(p), k > 0


def _log_choose(n: Any, k: Any) -> Any:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _binom(k: Any, n: Any, p: Any) -> Any:
    return _log_choose(n, k) + xlogy(k, p) + xlog1py(n - k, -p), (k >= 0) & (k < n + 1)


def _nbinom(k: Any, n: Any, p: Any) -> Any:
    return _log_choose(k + n - 1, k) + xlogy(n, p) + xlog1py(k, -p), k >= 0


def _betabinom(k: Any, n: Any, a: Any, b: Any) -> Any:
    return _log_choose(n, k) + betaln(k + a, n - k + b) - betaln(a, b), (k >= 0) & (k <= n)


def _between_counts(formula: Function, is_log: bool) -> Restorer:
    names = [*inspect.signature(formula).parameters, "loc"]

    def bound(args: Any, kwargs: Any) -> dict[str, Any]:
        return {"loc": 0, **dict(zip(names, args)), **kwargs}

    def affects(*args: Any, **kwargs: Any) -> bool:
        given = bound(args, kwargs)
        k, loc = given["k"], given["loc"]
        return "f" in (kind(k), kind(loc)) and may_hold(lambda k, loc: (k - loc) % 1 > 0, k, loc)

    def old(own: Function, *args: Any, **kwargs: Any) -> Any:
        now = own(*args, **kwargs)
        given = {name: jnp.asarray(x, now.dtype) for name, x in bound(args, kwargs).items()}
        k, loc = given.pop("k"), given.pop("loc")
        # betabinom alone rounded the count down.
        log_mass, applies = formula((jnp.floor(k) if formula is _betabinom else k) - loc, **given)
        return jnp.where(
            applies & ((k - loc) % 1 > 0), log_mass if is_log else jnp.exp(log_mass), now
        )

    return Restorer(affects, old)


FRACTIONAL_COUNTS = {
    f"jax.scipy.stats.{formula.__name__[1:]}.{name}": _between_counts(formula, name == "logpmf")
    for formula in (_poisson, _bernoulli, _geom, _binom, _nbinom, _betabinom)
    for name in ("pmf", "logpmf")
}
