"""The array API's functions in jax.numpy.linalg, which came between 0.4.23 and 0.4.29."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp

from ...._dispatch.release import JAX_RELEASE
from ...keywords import Function, unless_it_takes
from . import functions
from .functions import array, contraction_options, inexact


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> jax.Array:
    """The cross products of vectors of length 3."""
    x1, x2 = array("cross", x1), array("cross", x2)
    if (x1.shape[axis], x2.shape[axis]) != (3, 3):
        raise ValueError(f"cross needs vectors of length 3, not {x1.shape} and {x2.shape}.")
    return jnp.cross(x1, x2, axis=axis)


def outer(x1: Any, x2: Any, /) -> jax.Array:
    """The outer product of two vectors."""
    x1, x2 = array("outer", x1), array("outer", x2)
    if (x1.ndim, x2.ndim) != (1, 1):
        raise ValueError(f"outer needs two vectors, not {x1.shape} and {x2.shape}.")
    return jnp.outer(x1, x2)


def diagonal(x: Any, /, *, offset: int = 0) -> jax.Array:
    """The diagonals of a stack of matrices."""
    return jnp.diagonal(x, offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: Any = None) -> jax.Array:
    """The traces of a stack of matrices."""
    return jnp.trace(x, offset, -2, -1, dtype)


def svdvals(x: Any, /) -> jax.Array:
    """The singular values of a stack of matrices."""
    return jnp.linalg.svd(x, compute_uv=False)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> jax.Array:
    """The norms of a stack of matrices."""
    return jnp.linalg.norm(x, ord, (-2, -1), keepdims)


def _vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> jax.Array:
    """The norm of the vector that the given axes, or all of them, make together."""
    x = inexact(array("vector_norm", x))
    axes = range(x.ndim) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    kept = x.ndim - len(axes)
    moved = jnp.moveaxis(x, tuple(axes), tuple(range(kept, x.ndim)))
    norms = jnp.linalg.norm(jax.lax.collapse(moved[..., None], kept, x.ndim + 1), ord, -1)
    return jnp.expand_dims(norms, tuple(axes)) if keepdims else norms


def _matmul(
    x1: Any, x2: Any, /, *, precision: Any = None, preferred_element_type: Any = None
) -> jax.Array:
    """The matrix product."""
    return jnp.matmul(x1, x2, **contraction_options(precision, preferred_element_type))


def _tensordot(
    x1: Any, x2: Any, /, *, axes: Any = 2, precision: Any = None, preferred_element_type: Any = None
) -> jax.Array:
    """The sum of products over the given axes."""
    return jnp.tensordot(x1, x2, axes, **contraction_options(precision, preferred_element_type))


def vector_norm(original: Function | None) -> Function:
    # Given two axes, earlier releases return a matrix norm.
    return original if original and JAX_RELEASE >= (0, 4, 36) else _vector_norm


matmul = unless_it_takes(_matmul, "precision")
tensordot = unless_it_takes(_tensordot, "precision")
vecdot = unless_it_takes(functions.vecdot, "precision")
