"""The functions and constants of jax.numpy that some releases lack."""

from __future__ import annotations

import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ...._dispatch.release import JAX_RELEASE
from ...keywords import Function, takes

NINF, NZERO, PZERO = -math.inf, -0.0, 0.0
tril, triu = jnp.tril, jnp.triu  # For jax.scipy.linalg.


def array(caller: str, value: Any) -> jax.Array:
    """Refuse a list, as JAX does: under jit, each of its elements would be an input."""
    if isinstance(value, (list, tuple, str)) or value is None:
        raise TypeError(f"{caller} requires ndarray or scalar arguments, got {type(value)}.")
    return jnp.asarray(value)


def inexact(value: jax.Array) -> jax.Array:
    if jnp.issubdtype(value.dtype, jnp.inexact):
        return value
    return value.astype(np.float64 if value.dtype.itemsize == 8 else np.float32)


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> jax.Array:
    """Whether each element of the flattened ``ar1`` is in ``ar2``."""
    return jnp.isin(jnp.ravel(ar1), ar2, invert=invert)


def issubsctype(arg1: Any, arg2: Any) -> bool:
    """As `issubdtype`, for arrays too."""
    first, second = (x if isinstance(x, type) else getattr(x, "dtype", x) for x in (arg1, arg2))
    return jnp.issubdtype(first, second)


def astype(original: Function | None) -> Function:
    if takes(original, "device"):
        return original  # type: ignore[return-value]

    def astype(
        x: Any, dtype: Any, /, *, copy: bool = original is not None, device: Any = None
    ) -> Any:
        """Return ``x`` as an array of that dtype."""
        if jnp.iscomplexobj(x) and np.dtype(dtype) == bool:
            x = array("astype", x) != 0  # These releases would look at the real part alone.
        if original is not None:
            cast = original(x, dtype, copy=copy)
        else:
            cast = array("astype", x).astype(float if dtype is None else dtype)
            cast = jnp.array(cast) if copy else cast
        return cast if device is None else jax.device_put(cast, device)

    return astype


def bitwise_count(x: Any, /) -> jax.Array:
    """The number of set bits in each element's absolute value."""
    x = array("bitwise_count", x)
    return jax.lax.population_count(abs(x.astype(int) if x.dtype == bool else x)).astype(np.uint8)


def cumulative_sum(
    x: Any, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> jax.Array:
    """The running sum along an axis, in the type that `sum` gives."""
    x = array("cumulative_sum", x)
    dtype = jax.eval_shape(jnp.sum, x).dtype if dtype is None else dtype
    return _running(jnp.cumsum, 0, x, axis, dtype, include_initial)


def cumulative_prod(
    x: Any, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> jax.Array:
    """The running product along an axis."""
    return _running(jnp.cumprod, 1, array("cumulative_prod", x), axis, dtype, include_initial)


def _running(
    scan: Function, first: int, x: jax.Array, axis: int | None, dtype: Any, include_first: bool
) -> jax.Array:
    if x.ndim == 0 or (axis is None and x.ndim > 1):
        raise ValueError(f"Give a vector, or an array and an axis. The shape is {x.shape}.")
    totals = scan(x, axis or 0, dtype)
    widths = [(int(include_first and i == (axis or 0) % x.ndim), 0) for i in range(x.ndim)]
    return jnp.pad(totals, widths, constant_values=first)


def fill_diagonal(a: Any, val: Any, wrap: bool = False, *, inplace: bool = True) -> jax.Array:
    """Return a copy whose diagonal holds ``val``, repeated as needed."""
    if inplace or wrap:
        raise NotImplementedError("fill_diagonal needs inplace=False and wrap=False in JAX.")
    a, val = array("fill_diagonal", a), array("fill_diagonal", val)
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"fill_diagonal needs a matrix, or axes of one length, not {a.shape}.")
    cells = jnp.arange(min(a.shape))
    return a.at[(cells,) * a.ndim].set(jnp.resize(val, cells.shape))


def put_along_axis(
    arr: Any,
    indices: Any,
    values: Any,
    axis: int | None,
    inplace: bool = True,
    *,
    mode: str | None = None,
) -> jax.Array:
    """Return a copy with ``values`` at the cells that `take_along_axis` would read."""
    if inplace:
        raise ValueError("put_along_axis needs inplace=False: JAX's arrays are immutable.")
    arr, indices = array("put_along_axis", arr), array("put_along_axis", indices)
    if axis is None:
        return put_along_axis(arr.ravel(), indices, values, 0, False, mode=mode).reshape(arr.shape)
    if indices.ndim != arr.ndim:
        raise ValueError(f"put_along_axis: indices has {indices.ndim} axes, and arr {arr.ndim}.")
    cells = list(jnp.indices(arr.shape, sparse=True))
    cells[axis] = indices
    return arr.at[tuple(cells)].set(jnp.broadcast_to(values, indices.shape), mode=mode)


_KINDS = {
    "bool": np.bool_,
    "signed integer": np.signedinteger,
    "unsigned integer": np.unsignedinteger,
    "integral": np.integer,
    "real floating": np.floating,
    "complex floating": np.complexfloating,
    "numeric": np.number,
}


def _isdtype(dtype: Any, kind: Any) -> bool:
    """Whether a dtype is the given one, is of the named kind, or matches one of a tuple."""
    if isinstance(kind, tuple):
        return True in [_isdtype(dtype, each) for each in kind]
    if isinstance(kind, str) and kind in _KINDS:
        return jnp.issubdtype(np.dtype(dtype), _KINDS[kind])
    if isinstance(kind, str) and kind not in np.sctypeDict:
        raise ValueError(f"isdtype: kind must be a dtype or one of {list(_KINDS)}, not {kind!r}.")
    return np.dtype(dtype) == np.dtype(kind)


def isdtype(original: Function | None) -> Function:
    # Earlier ones refuse a scalar type, such as jnp.float32, as the kind.
    return original if original and JAX_RELEASE >= (0, 4, 27) else _isdtype


def contraction_options(precision: Any, preferred_element_type: Any) -> dict[str, Any]:
    """Leave out what is unset: JAX 0.4.13 has no preferred_element_type in jax.numpy."""
    options = {"precision": precision, "preferred_element_type": preferred_element_type}
    return {name: value for name, value in options.items() if value is not None}


def vecdot(
    x1: Any,
    x2: Any,
    /,
    *,
    axis: int = -1,
    precision: Any = None,
    preferred_element_type: Any = None,
) -> jax.Array:
    """The dot products of ``conj(x1)`` and ``x2`` along an axis."""
    a, b = (jnp.moveaxis(array("vecdot", x), axis, -1) for x in (x1, x2))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot: the axes have lengths {a.shape[-1]} and {b.shape[-1]}.")
    options = contraction_options(precision, preferred_element_type)
    return jnp.einsum("...i,...i->...", a.conj(), b, **options)


def matvec(x1: Any, x2: Any, /) -> jax.Array:
    """The products of a stack of matrices and a stack of vectors."""
    matrix, vector = _matrix_and_vector("matvec", x1, x2)
    return jnp.matmul(matrix, vector[..., None])[..., 0]


def vecmat(x1: Any, x2: Any, /) -> jax.Array:
    """The products of a stack of conjugated vectors and a stack of matrices."""
    matrix, vector = _matrix_and_vector("vecmat", x2, x1)
    return jnp.matmul(vector.conj()[..., None, :], matrix)[..., 0, :]


def _matrix_and_vector(caller: str, matrix: Any, vector: Any) -> tuple[jax.Array, jax.Array]:
    matrix, vector = array(caller, matrix), array(caller, vector)
    if matrix.ndim < 2 or vector.ndim < 1:
        raise ValueError(f"{caller}: {matrix.shape} is no matrix, or {vector.shape} is no vector.")
    return matrix, vector


def minmax(
    a: Any,
    axis: Any = None,
    out: None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = None,
) -> tuple[jax.Array, jax.Array]:
    """The minimum and the maximum. ``initial`` is one value, or one for each."""
    low, high = initial if isinstance(initial, tuple) else (initial, initial)
    return jnp.min(a, axis, out, keepdims, low, where), jnp.max(a, axis, out, keepdims, high, where)


def spacing(x: Any, /) -> jax.Array:
    """The distance from each element to the next float away from zero, with its sign."""
    x = inexact(array("spacing", x))
    if jnp.iscomplexobj(x):
        raise ValueError("spacing is not defined for complex inputs.")
    if x.dtype == np.float16:  # For this type alone, NumPy always steps upwards.
        return jnp.nextafter(x, jnp.full_like(x, jnp.inf)) - x
    step = jnp.nextafter(x, jnp.copysign(jnp.inf, x)) - x
    # XLA flushes a subnormal difference to zero.
    smallest = jnp.asarray(jnp.finfo(x.dtype).smallest_subnormal, x.dtype)
    return jnp.where(step == 0, jnp.copysign(smallest, x), step)


def top_k(original: Function | None) -> Function:
    # Earlier ones negate to find the smallest, and so lose the lowest integer.
    return original if original and JAX_RELEASE >= (0, 12) else _top_k


def _top_k(
    a: Any, k: int, /, *, axis: int = -1, mode: str = "largest", sorted: bool = True
) -> tuple[jax.Array, jax.Array]:
    """The ``k`` largest or smallest elements along an axis, and their indices."""
    a = jnp.moveaxis(array("top_k", a), axis, -1)
    if mode not in ("largest", "smallest") or jnp.iscomplexobj(a):
        raise ValueError("top_k needs real values, and mode='largest' or mode='smallest'.")
    keys = a.astype(np.uint8) if a.dtype == bool else a
    if mode == "smallest":  # Negation would overflow an integer.
        keys = -keys if jnp.issubdtype(a.dtype, jnp.floating) else ~keys
    _, indices = jax.lax.top_k(keys, k)
    values = jnp.take_along_axis(a, indices, -1)
    return jnp.moveaxis(values, -1, axis), jnp.moveaxis(indices, -1, axis)


def unstack(x: Any, /, *, axis: int = 0) -> tuple[jax.Array, ...]:
    """The slices of an array along an axis."""
    x = array("unstack", x)
    if x.ndim == 0:
        raise ValueError("unstack needs an array with at least one axis.")
    return tuple(jnp.moveaxis(x, axis, 0))
