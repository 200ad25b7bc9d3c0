"""The earlier results of functions of numbers, and of those that make arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..._dispatch.choices import first_found, is_missing
from ..hooks import Swap
from .operands import as_inexact, kind
from .restorer import Function, Restorer, Watch

_Array = first_found("class of concrete arrays", "jax._src.array:ArrayImpl")

ROUNDED_INTEGERS = Restorer(lambda x: kind(x) in "biu", lambda own, x: own(as_inexact(x)))

POLYVAL = Restorer(
    lambda p, x, **_: kind(p) in "biu" and kind(x) in "biu",
    lambda own, p, x, **options: own(as_inexact(p), as_inexact(x), **options),
)


def _leading_sign(z: Any) -> Any:
    """The sign of the real part, or of the imaginary part where the real one is zero."""
    z = jnp.asarray(z)
    return jnp.sign(jnp.where(z.real == 0, z.imag, z.real)).astype(z.dtype)


COMPLEX_SIGN = Restorer(lambda x: kind(x) == "c", lambda own, x: _leading_sign(x))


def _sums_complex(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> bool:
    return "c" in (kind(a), kind(b))


def _logsumexp(
    _: Function,
    a: Any,
    axis: Any = None,
    b: Any = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Any:
    """The terms were shifted by the whole of the largest, which sets the branch and the sign."""
    a, b = jnp.broadcast_arrays(a, 1 if b is None else b)
    a = jnp.where(b == 0, -jnp.inf, a).astype(jnp.result_type(a, b))
    largest = jax.lax.stop_gradient(a).max(axis, keepdims=True)
    shift = jnp.where(jnp.isfinite(largest), largest, 0)
    total = (b * jnp.exp(a - shift)).sum(axis, keepdims=keepdims)
    shift = shift.reshape(total.shape)
    if not return_sign:
        return jnp.log(total) + shift
    sign = _leading_sign(jax.lax.stop_gradient(total))
    return jnp.log(sign * total) + shift, sign


COMPLEX_LOGSUMEXP = Restorer(_sums_complex, _logsumexp)


def _geomspace(
    _: Function,
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    """The spiral joined the principal logarithms, of the negated ends if both lay to the left."""
    common = jnp.result_type(start, stop, 1j)
    start, stop = jnp.asarray(start, common), jnp.asarray(stop, common)
    flip = jnp.where((start.real < 0) & (stop.real < 0), -1, 1).astype(common)
    points = flip * jnp.logspace(jnp.log10(flip * start), jnp.log10(flip * stop), num, endpoint)
    return jnp.moveaxis(points, 0, axis).astype(dtype or common)


COMPLEX_GEOMSPACE = Restorer(
    lambda start, stop, num=50, endpoint=True, dtype=None, axis=0: "c" in (kind(start), kind(stop)),
    _geomspace,
)


def _watch_astype(watch: Watch) -> Iterator[Swap]:
    for owner in (_Array, jax.core.Tracer):
        if not is_missing(owner) and "astype" in vars(owner):
            yield Swap(owner, "astype", watch("jax.Array.astype", vars(owner)["astype"]))


COMPLEX_TRUTH = Restorer(
    lambda x, dtype, *_, **__: x.dtype.kind == "c" and np.dtype(dtype) == bool,
    lambda own, x, *options, **named: own(x.real, *options, **named),
    watches=_watch_astype,
)


def _range_of_numpy(start: Any, stop: Any, step: Any, dtype: Any) -> np.ndarray:
    dtype = jnp.result_type(start, 0 if stop is None else stop, step) if dtype is None else dtype
    return np.arange(start, stop, step, dtype=jax.dtypes.canonicalize_dtype(dtype))


def _steps_differ(start: Any, stop: Any = None, step: Any = None, dtype: Any = None) -> bool:
    if step is None or "f" not in (kind(start), kind(step)):
        return False
    old = _range_of_numpy(start, stop, step, dtype)
    working = np.dtype("f4") if kind(old) == "f" and old.itemsize < 4 else old.dtype
    first, step = (np.asarray(x).astype(working) for x in (0 if stop is None else start, step))
    new = first + step * np.arange(old.size, dtype=working)
    return not np.array_equal(old, new.astype(old.dtype))


def _arange(_: Function, start: Any, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    return jnp.asarray(_range_of_numpy(start, stop, step, dtype))


ARANGE = Restorer(_steps_differ, _arange)
