"""Wrapped functions and their transformations."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from ...._dispatch.choices import first_found
from ..core.debug_info import usable

_lu = first_found("wrapped functions", "jax._src:linear_util")
WrappedFun = _lu.WrappedFun


def adapt_wrap_init(own: Any) -> Callable[..., Any] | None:
    if own is None:
        return None
    takes_debug_info = "debug_info" in inspect.signature(own).parameters

    def wrap_init(f: Callable[..., Any], params: Any = None, *, debug_info: Any = None) -> Any:
        """Wrap a function for transformation. Debug info is optional."""
        if not takes_debug_info:
            return own(f, params)
        return own(f, params, debug_info=usable(debug_info, "wrap_init", f))

    return wrap_init


wrap_init: Any = adapt_wrap_init(_lu.wrap_init)


def transformation2(gen: Callable[..., Any], *bound: Any) -> Any:
    """Make a transformation of ``gen(f, *static_args, *args, **kwargs)``."""
    if not bound:
        return partial(transformation2, gen)
    fun, *static = bound
    return _layer(gen, fun, static)


def transformation_with_aux2(gen: Callable[..., Any], *bound: Any, **options: Any) -> Any:
    """As `transformation2`, for ``gen(f, store, ...)``. Also return a thunk of what it stores."""
    if not bound:
        return partial(transformation_with_aux2, gen)
    fun, *static = bound
    store = _lu.EqualStore() if options.get("use_eq_store") else _lu.Store()
    return _layer(gen, fun, [store, *static]), lambda: store.val


def _layer(gen: Callable[..., Any], fun: Any, leading: list[Any]) -> Any:
    # To 0.4.35 a transformation is a generator, which cannot call the inner function. A new
    # function is no hit in any cache, so every store beneath it is filled by a real call.
    def transformed(*args: Any, **kwargs: Any) -> Any:
        return gen(fun.call_wrapped, *leading, *args, **kwargs)

    transformed.__name__ = fun.__name__
    return wrap_init(transformed)
