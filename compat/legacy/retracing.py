"""Tracing anew on each call, as `jax.eval_shape` and `jax.make_jaxpr` once did.

Later releases share jit's cache of traces, and skip a function that they have seen. Libraries that
find a function's state by running it under these two then find none, and compute with stale values.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def _unseen(function: Function) -> Function:
    # A jitted function has always kept its traces. JAX refuses what is not callable.
    if not callable(function) or type(function).__name__ == "PjitFunction":
        return function

    @functools.wraps(function, updated=())
    def unseen(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    return unseen


def _eval_shape(own: Function) -> Function:
    def eval_shape(fun: Function, *args: Any, **kwargs: Any) -> Any:
        return own(_unseen(fun), *args, **kwargs)

    return eval_shape


def _make_jaxpr(own: Function) -> Function:
    def make_jaxpr(fun: Function, *options: Any, **named_options: Any) -> Function:
        @functools.wraps(own(fun, *options, **named_options))
        def trace(*args: Any, **kwargs: Any) -> Any:
            return own(_unseen(fun), *options, **named_options)(*args, **kwargs)

        return trace

    return make_jaxpr


ADAPTERS = {"jax.eval_shape": _eval_shape, "jax.make_jaxpr": _make_jaxpr}
