"""The forward and backward passes, as rules call them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import jax

from ...._dispatch.autodiff import Zero, instantiate_zeros, zero_of
from ...._dispatch.choices import first_found
from ..core.avals import lacking, typeof
from ..util.linear_util import WrappedFun, wrap_init

_backward_pass = first_found("backward pass", "jax._src.interpreters.ad:backward_pass")


def push_forward(
    function: Callable[..., Sequence[Any]], primals: Sequence[Any], tangents: Sequence[Any]
) -> tuple[list[Any], list[Any]]:
    """As `jax.jvp` for flat arguments and results, with symbolic zeros going in and coming out."""
    live = [i for i, tangent in enumerate(tangents) if not _is_zero(tangent)]

    def of_live(*values: Any) -> list[Any]:
        chosen = dict(zip(live, values))
        return list(function(*(chosen.get(i, primal) for i, primal in enumerate(primals))))

    outs, out_tangents = jax.jvp(of_live, [primals[i] for i in live], [tangents[i] for i in live])
    return outs, [zero_of(typeof(x)) if _is_zero(t) else t for x, t in zip(outs, out_tangents)]


def _is_zero(tangent: Any) -> bool:
    return type(tangent) is Zero or getattr(tangent, "dtype", None) == jax.dtypes.float0


def adapt_jvp(own: Any) -> Callable[..., Any] | None:
    if own is None or "primals" not in inspect.signature(own).parameters:  # To 0.10.0.
        return own

    def transform(
        fun: Any, has_aux: bool = False, instantiate: Any = True, transform_stack: bool = True
    ) -> Any:
        if has_aux:
            raise TypeError("ad.jvp of a wrapped function takes no has_aux here. Use jax.jvp.")

        def jvp_fun(primals: Sequence[Any], tangents: Sequence[Any]) -> Any:
            outs, out_tangents = push_forward(fun.call_wrapped, primals, tangents)
            fill = [instantiate] * len(outs) if isinstance(instantiate, bool) else instantiate
            return outs, [instantiate_zeros(t) if f else t for t, f in zip(out_tangents, fill)]

        return wrap_init(jvp_fun)

    def jvp(fun: Any, *args: Any, **kwargs: Any) -> Any:
        """Transform a wrapped function, or else differentiate a plain one as this release does."""
        return (transform if isinstance(fun, WrappedFun) else own)(fun, *args, **kwargs)

    return jvp


def adapt_backward_pass(own: Any) -> Callable[..., Any]:
    known = inspect.signature(_backward_pass).parameters
    leading = [()] if "reduce_axes" in known else []  # To 0.4.25.

    def backward_pass(jaxpr: Any, *args: Any, **kwargs: Any) -> Any:
        """Transpose a linear jaxpr: ``(jaxpr, transform_stack, consts, primals, cotangents)``."""
        for name in ("cotangents_in", "cts_in"):
            if name in kwargs:
                kwargs["cts_in" if "cts_in" in known else "cotangents_in"] = kwargs.pop(name)
        axes = kwargs.pop("reduce_axes", ())
        if len(args) + len(kwargs.keys() - {"return_logs"}) == 5:
            axes, *rest = args
            args = tuple(rest)
        if axes and not leading:
            raise lacking("backward_pass", "reduce_axes", "named axes in types")
        return _backward_pass(jaxpr, *([axes] if leading else []), *args, **kwargs)

    return backward_pass
