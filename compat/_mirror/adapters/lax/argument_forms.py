"""The call forms of jax.lax's functions whose keywords came or went."""

from __future__ import annotations

import functools
from typing import Any

import jax
import jax.numpy as jnp

from ...keywords import Function, is_optional, takes, with_positions


def dot(original: Function) -> Function:
    if takes(original, "dimension_numbers"):
        return with_positions(original, 2, "precision", "preferred_element_type")

    @functools.wraps(original)
    def dot(lhs: Any, rhs: Any, *args: Any, dimension_numbers: Any = None, **kwargs: Any) -> Any:
        if dimension_numbers is None:
            return original(lhs, rhs, *args, **kwargs)
        return jax.lax.dot_general(lhs, rhs, dimension_numbers, *args, **kwargs)

    return dot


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
