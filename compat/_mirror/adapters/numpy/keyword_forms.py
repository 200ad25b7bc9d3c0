"""The call forms of jax.numpy's functions whose keywords came or went."""

from __future__ import annotations

import functools
from typing import Any

import jax
import jax.numpy as jnp

from ...keywords import (
    Function,
    as_keywords,
    ignoring,
    takes,
    with_default,
    with_positions,
    with_synonyms,
)
from ..output_shardings import with_no_out_sharding


def clip(original: Function) -> Function:
    needs_a_bound = takes(original, "a_min")

    @functools.wraps(original)
    def clip(
        arr: Any = None,
        /,
        min: Any = None,
        max: Any = None,
        out: None = None,
        *,
        a: Any = None,
        a_min: Any = None,
        a_max: Any = None,
    ) -> Any:
        if out is not None:
            raise NotImplementedError("clip cannot write to out: JAX's arrays are immutable.")
        arr, min, max = (
            _either(arr, a, "a"),
            _either(min, a_min, "a_min"),
            _either(max, a_max, "a_max"),
        )
        if arr is None:
            raise TypeError("clip needs an array to clip.")
        if needs_a_bound and min is None and max is None:
            return jnp.asarray(arr)
        return original(arr, min, max)

    return clip


def _either(new: Any, old: Any, name: str) -> Any:
    if new is not None and old is not None:
        raise TypeError(f"clip got multiple values for argument {name!r}.")
    return old if new is None else new


def where(original: Function) -> Function:
    if takes(original, "condition"):
        return original

    @functools.wraps(original)
    def where(condition: Any, x: Any = None, y: Any = None, **kwargs: Any) -> Any:
        return original(condition, x, y, **kwargs)

    return where


def reshape(original: Function) -> Function | None:
    # JAX ignores copy on the releases that take it.
    return with_no_out_sharding(ignoring(with_synonyms(original, "shape", "newshape"), "copy"))


def sort(original: Function) -> Function:
    def descend(a: Any, axis: int, **kwargs: Any) -> Any:
        return jnp.flip(original(a, axis, **kwargs), axis)

    return _sorting(original, descend)


def argsort(original: Function) -> Function:
    def descend(a: Any, axis: int, **kwargs: Any) -> Any:
        # Reversing twice keeps equal elements in their first order.
        return a.shape[axis] - 1 - jnp.flip(original(jnp.flip(a, axis), axis, **kwargs), axis)

    return _sorting(original, descend)


def _sorting(original: Function, descend: Function) -> Function:
    has_options = takes(original, "stable", "descending")

    @functools.wraps(original)
    def ordered(
        a: Any, axis: int | None = -1, kind: str | None = None, order: None = None, **kwargs: Any
    ) -> Any:
        if order is not None:
            raise TypeError(f"{original.__name__} takes no order: JAX's arrays have no fields.")
        # JAX never heeded kind, and its sorts are stable unless told otherwise.
        if not has_options:
            kwargs.pop("stable", None)
            if kwargs.pop("descending", False):
                return descend(*((jnp.ravel(a), 0) if axis is None else (a, axis)), **kwargs)
        return original(a, axis, **kwargs)

    return ordered


def quantile(original: Function) -> Function | None:
    @functools.wraps(original)
    def quantile(*args: Any, **kwargs: Any) -> Any:
        names = ("a", "q", "axis", "out", "overwrite_input", "method", "keepdims", "interpolation")
        options = as_keywords(original.__name__, names, args, kwargs)
        if (method := options.pop("interpolation", None)) is not None:
            options["method"] = method
        return original(**options)

    return with_no_out_sharding(quantile)


def with_correction(original: Function) -> Function:
    if takes(original, "correction"):
        return original

    @functools.wraps(original)
    def corrected(*args: Any, correction: Any = None, **kwargs: Any) -> Any:
        if correction is not None:
            if kwargs.get("ddof") or any(args[4:5]):
                raise ValueError(f"{original.__name__} takes ddof or correction, but got both.")
            if len(args) > 4:
                args = (*args[:4], correction, *args[5:])
            else:
                kwargs["ddof"] = correction
        return original(*args, **kwargs)

    return corrected


def with_device(original: Function) -> Function:
    if takes(original, "device"):
        return original

    @functools.wraps(original)
    def placed(*args: Any, device: Any = None, **kwargs: Any) -> Any:
        made = original(*args, **kwargs)
        return made if device is None else jax.device_put(made, device)

    return placed


def with_placement(original: Function) -> Function | None:
    return with_no_out_sharding(with_device(original))


def array(original: Function) -> Function | None:
    return with_placement(with_positions(original, 2, "copy", "order", "ndmin"))


def asarray(original: Function) -> Function | None:
    if takes(original, "copy"):
        return with_placement(original)

    @functools.wraps(original)
    def asarray(a: Any, *args: Any, copy: bool | None = None, **kwargs: Any) -> Any:
        if copy is False and not isinstance(a, jax.Array) and jax.default_backend() != "cpu":
            raise ValueError(f"asarray cannot put a {type(a).__name__} on a device without a copy.")
        made = original(a, *args, **kwargs)
        return jnp.array(made) if copy else made

    return with_placement(asarray)


def take_along_axis(original: Function) -> Function | None:
    return with_no_out_sharding(with_default(original, 2, "axis", -1))


def matrix_rank(original: Function) -> Function:
    # Under either name, JAX compares the singular values with the tolerance itself.
    return with_synonyms(original, "rtol", "tol")


def pinv(original: Function) -> Function:
    return with_synonyms(original, "rtol", "rcond")


def cholesky(original: Function) -> Function:
    # 0.4.24 takes upper, and returns a lower factor whatever it says.
    if takes(original, "symmetrize_input"):
        return original

    @functools.wraps(original)
    def cholesky(a: Any, *, upper: bool = False, symmetrize_input: bool = True) -> Any:
        if not symmetrize_input:
            a = jnp.tril(a) + _adjoint(jnp.tril(a, -1))
        lower = original(a)
        return _adjoint(lower) if upper else lower

    return cholesky


def _adjoint(matrix: Any) -> Any:
    return jnp.conj(jnp.swapaxes(matrix, -1, -2))
