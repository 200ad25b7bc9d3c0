"""The private ``_jvp`` and ``_vjp``, which took a `WrappedFun`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax

Function = Callable[..., Any]


def jvp(own: Function | None) -> Function:
    def _jvp(fun: Any, primals: Any, tangents: Any, has_aux: bool = False) -> Any:
        if own and callable(fun):
            return own(fun, primals, tangents, has_aux=has_aux)
        return jax.jvp(getattr(fun, "call_wrapped", fun), primals, tangents, has_aux=has_aux)

    return _jvp


def vjp(own: Function | None) -> Function:
    def _vjp(fun: Any, *primals: Any, has_aux: Any = False, reduce_axes: Any = ()) -> Any:
        # Releases that cannot reduce over axes say so themselves.
        options = {"reduce_axes": reduce_axes} if reduce_axes else {}
        return jax.vjp(getattr(fun, "call_wrapped", fun), *primals, has_aux=has_aux, **options)

    return _vjp
