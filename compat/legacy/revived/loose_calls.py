"""Arguments that JAX's functions once took. Each adapter is for a `Stricter` entry."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

Function = Callable[..., Any]


def _retrying(mend: Callable[..., Any]) -> Callable[[Function], Function]:
    """``mend(own, *args, **kwargs)`` makes the call as meant. If it fails, JAX's error stands."""

    def adapt(own: Function) -> Function:
        @functools.wraps(own, updated=())
        def lenient(*args: Any, **kwargs: Any) -> Any:
            try:
                return own(*args, **kwargs)
            except (TypeError, ValueError) as error:
                try:
                    return mend(own, *args, **kwargs)
                except (TypeError, ValueError, IndexError):
                    raise error from None

        return lenient

    return adapt


def _array(value: Any) -> Any:
    return jnp.asarray(value) if isinstance(value, (list, tuple)) else value


@_retrying
def lists_as_arrays(own: Function, *args: Any, **kwargs: Any) -> Any:
    return own(*map(_array, args), **kwargs)


@_retrying
def lists_as_pieces(own: Function, tup: Any, *args: Any, **kwargs: Any) -> Any:
    return own([_array(piece) for piece in tup], *args, **kwargs)


@_retrying
def numbers_as_masks(own: Function, *args: Any, where: Any, **kwargs: Any) -> Any:
    return own(*args, where=jnp.asarray(where).astype(bool), **kwargs)


@_retrying
def scalars_as_vectors(own: Function, a: Any, **kwargs: Any) -> Any:
    return own(jnp.atleast_1d(a), **kwargs)


@_retrying
def canonical_dtypes(own: Function, x: Any, *, canonicalize: bool) -> Any:
    is_numpy = isinstance(x, (np.ndarray, np.generic, np.dtype))
    found = np.result_type(x) if is_numpy else own(x)
    return jax.dtypes.canonicalize_dtype(found) if canonicalize else found


@_retrying
def symmetric_positive(own: Function, *args: Any, sym_pos: bool, **kwargs: Any) -> Any:
    return own(*args, **{**kwargs, **({"assume_a": "pos"} if sym_pos else {})})


@_retrying
def plane_vectors(own: Function, a: Any, b: Any, **kwargs: Any) -> Any:
    a, b = _array(a), _array(b)
    if kwargs or 2 not in (np.shape(a)[-1], np.shape(b)[-1]):
        return own(a, b, **kwargs)

    def in_space(v: Any) -> Any:
        return jnp.insert(v, 2, 0, axis=-1) if v.shape[-1] == 2 else v

    product = own(in_space(a), in_space(b))
    return product[..., 2] if a.shape[-1] == b.shape[-1] else product


def without_weak_types(own: Function) -> Function:
    def strong(struct: Any) -> Any:
        return jax.ShapeDtypeStruct(struct.shape, struct.dtype) if struct.weak_type else struct

    return lambda *args, **kwargs: jax.tree_util.tree_map(strong, own(*args, **kwargs))


def sparing_integers(own: Function) -> Function:
    def stop_gradient(x: Any) -> Any:
        return jax.tree_util.tree_map(lambda leaf: leaf if isinstance(leaf, int) else own(leaf), x)

    return stop_gradient
