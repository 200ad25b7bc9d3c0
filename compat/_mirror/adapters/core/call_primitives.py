"""Primitives that call a function. They took a wrapped function to 0.11.0, and a jaxpr since."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax

from ...._dispatch.autodiff import UndefinedPrimal, instantiate_zeros, jvp_rules, transpose_rules
from ...._dispatch.choices import first_found, optional
from ...._dispatch.lowering import lower_fun, register_lowering
from ...._dispatch.primitives import Primitive, batching_rules
from ...._python.pickling import reduce_to_path
from ..autodiff.passes import push_forward
from ..partial_eval import trace_to_jaxpr_dynamic
from ..util.linear_util import WrappedFun, wrap_init
from .avals import lacking, typeof
from .jaxprs import close

_jaxpr_as_fun = first_found("jaxpr_as_fun", "jax._src.core:jaxpr_as_fun")
_call_p = first_found("call primitive", "jax._src.core:call_p")
_register = optional(
    "call rules", "jax._src.lax.eval_jaxpr:register_call_primitive_rules", since=(0, 11, 2)
)


def _run(*args: Any, call_jaxpr: Any, **params: Any) -> list[Any]:
    return _jaxpr_as_fun(close(call_jaxpr))(*args)


def register_call_primitive_rules(
    prim: Any, name: str | None = None, transpose_rule: Any = None, inline_jax_late: bool = True
) -> None:
    """Make ``prim.bind(*args, call_jaxpr=jaxpr)`` run the jaxpr. Transformations inline it."""
    if transpose_rule is not None:
        raise lacking("register_call_primitive_rules", "transpose_rule", "such transpose rules")
    prim.multiple_results = True
    prim.def_impl(_run)
    prim.def_effectful_abstract_eval(_abstract_eval)
    jvp_rules[prim] = lambda xs, ts, **params: push_forward(partial(_run, **params), xs, ts)
    transpose_rules[prim] = _transpose
    batching_rules[prim] = _batch
    if name is not None:
        register_lowering(prim, lower_fun(jax.named_scope(name)(_run), multiple_results=True))


def create_call_primitive(name: str, inline_jax_late: bool = True) -> Any:
    """Return a new primitive with the rules of `register_call_primitive_rules`."""
    primitive = Primitive(name)
    register_call_primitive_rules(primitive, name)
    return primitive


def _abstract_eval(*avals: Any, call_jaxpr: Any, **params: Any) -> tuple[list[Any], Any]:
    return close(call_jaxpr).out_avals, call_jaxpr.effects


def _batch(args: Sequence[Any], axes: Sequence[Any], **params: Any) -> tuple[Any, list[int]]:
    outs = jax.vmap(partial(_run, **params), tuple(axes))(*args)
    return outs, [0] * len(outs)


def _transpose(cotangents: Sequence[Any], *args: Any, **params: Any) -> list[Any]:
    linear = {i: arg.aval for i, arg in enumerate(args) if type(arg) is UndefinedPrimal}

    def of_linear(values: dict[int, Any]) -> list[Any]:
        return _run(*(values.get(i, arg) for i, arg in enumerate(args)), **params)

    [found] = jax.linear_transpose(of_linear, linear)([*map(instantiate_zeros, cotangents)])
    return [found.get(i) for i in range(len(args))]


def call_impl(f: Any, *args: Any, **params: Any) -> Any:
    """Evaluate a call primitive by calling its wrapped function."""
    return f.call_wrapped(*args)


class CallPrimitive(Primitive):
    """A primitive that is bound to a wrapped function and its arguments, which it traces first."""

    call_primitive = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        _register(self, name=name)

    def bind(self, *args: Any, **params: Any) -> Any:
        return _bind_traced(super().bind, *args, **params)

    def def_impl(self, impl: Callable[..., Any]) -> Callable[..., Any]:
        def of_jaxpr(*args: Any, call_jaxpr: Any, **params: Any) -> Any:
            return impl(wrap_init(partial(_run, call_jaxpr=call_jaxpr)), *args, **params)

        # JAX's own registration comes first, and its rule takes the jaxpr as it is.
        super().def_impl(of_jaxpr if "impl" in vars(self) else impl)
        return impl


def call(*args: Any, **params: Any) -> Any:
    """Call a wrapped function through JAX's call primitive."""
    return _bind_traced(_call_p.bind, *args, **params)


def _bind_traced(bind: Callable[..., Any], /, *args: Any, **params: Any) -> Any:
    args = (*params.pop("subfuns", ()), *args)  # As 0.9.2 to 0.11.0 pass the function.
    if args and isinstance(args[0], WrappedFun):
        fun, *operands = args
        jaxpr, _, consts = trace_to_jaxpr_dynamic(fun, [typeof(x) for x in operands])
        # The constants may be tracers, so they go in as operands.
        args, params["call_jaxpr"] = (*consts, *operands), jaxpr.with_consts([])
    return bind(*args, **params)


def _refuse_pmap(*args: Any, **params: Any) -> Any:
    raise NotImplementedError(
        f"JAX {jax.__version__} has no pmap primitive to bind: pmap is a jit of a shard_map. "
        "Call jax.pmap, and look for jit_p in jaxprs."
    )


# Interpreters use it as the key of a rule. From 0.10 no equation has it.
xla_pmap_p = Primitive("xla_pmap")
xla_pmap_p.bind = _refuse_pmap
xla_pmap_p.__reduce_ex__ = lambda protocol: reduce_to_path("jax.interpreters.pxla.xla_pmap_p")
