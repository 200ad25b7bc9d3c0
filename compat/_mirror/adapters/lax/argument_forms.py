"""The call forms of jax.lax's functions whose keywords came or went."""

from __future__ import annotations

import functools
from typing import Any

import jax
import jax.numpy as jnp

from ...._dispatch.release import JAX_RELEASE
from ...keywords import Function, is_optional, takes, with_positions
from ..output_shardings import with_no_out_sharding


def dot(original: Function) -> Function | None:
    if takes(original, "dimension_numbers"):
        return with_positions(original, 2, "precision", "preferred_element_type")

    @functools.wraps(original)
    def dot(lhs: Any, rhs: Any, *args: Any, dimension_numbers: Any = None, **kwargs: Any) -> Any:
        if dimension_numbers is None:
            return original(lhs, rhs, *args, **kwargs)
        return jax.lax.dot_general(lhs, rhs, dimension_numbers, *args, **kwargs)

    return with_no_out_sharding(dot)


def batched_map(original: Function) -> Function:
    # Earlier ones fail on a batch of size zero, or one that is longer than the input.
    if takes(original, "batch_size") and JAX_RELEASE >= (0, 9):
        return original
    each = jax.tree_util.tree_map

    @functools.wraps(original)
    def map(f: Function, xs: Any, *, batch_size: int | None = None) -> Any:
        leaves = jax.tree_util.tree_leaves(xs)
        lengths = {jnp.shape(leaf)[:1] for leaf in leaves}
        if batch_size is None or len(lengths) != 1 or lengths == {()}:
            return original(f, xs)  # It explains a bad input.
        if batch_size < 0:
            raise ValueError(f"map: batch_size must not be negative, but is {batch_size}.")
        [(length,)] = lengths
        count = length // batch_size if batch_size else 0
        whole = count * batch_size
        if not count:
            return jax.vmap(f)(xs)
        batches = each(lambda x: x[:whole].reshape(count, batch_size, *x.shape[1:]), xs)
        found = each(lambda y: y.reshape(whole, *y.shape[2:]), original(jax.vmap(f), batches))
        if whole == length:
            return found
        rest = jax.vmap(f)(each(lambda x: x[whole:], xs))
        return each(lambda *parts: jnp.concatenate(parts), found, rest)

    return map


def top_k(original: Function) -> Function:
    if takes(original, "axis"):
        return original

    @functools.wraps(original)
    def top_k(operand: Any, k: int, *, axis: int = -1) -> Any:
        if axis == -1:
            return original(operand, k)
        found = original(jnp.moveaxis(operand, axis, -1), k)
        return type(found)(jnp.moveaxis(part, -1, axis) for part in found)

    return top_k


def reduce_window(original: Function) -> Function:
    if is_optional(original, "padding"):
        return original

    @functools.wraps(original)
    def reduce_window(
        operand: Any,
        init_value: Any,
        computation: Function,
        window_dimensions: Any,
        window_strides: Any = None,
        padding: Any = "VALID",
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        strides = (1,) * len(window_dimensions) if window_strides is None else window_strides
        given = (operand, init_value, computation, window_dimensions, strides, padding)
        return original(*given, *args, **kwargs)

    return reduce_window
