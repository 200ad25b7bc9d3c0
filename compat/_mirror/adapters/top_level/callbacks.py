"""pure_callback, with ``vectorized`` and with ``vmap_method``."""

from __future__ import annotations

import functools
import inspect
from typing import Any

import jax
from jax.tree_util import tree_flatten, tree_unflatten

from ...._dispatch.lowering import lower_fun, register_lowering
from ...._dispatch.mesh_types import register_replication_rules
from ...._dispatch.primitives import Primitive, ShapedArray, batching_rules
from ... import vmap_methods
from ...keywords import Function, only_unset, takes


def io_callback(original: Function) -> Function:
    return only_unset(original, "sharding", "Leave it out: the callback runs on the first device.")


def pure_callback(original: Function) -> Function:
    has_methods = takes(original, "vmap_method")
    # JAX hands the callback any keyword that it does not know.
    foreign = {"vectorized", "vmap_method"} - set(inspect.signature(original).parameters)
    call = io_callback(original)

    @functools.wraps(original)
    def pure_callback(
        callback: Function, result_shape_dtypes: Any, *args: Any, **kwargs: Any
    ) -> Any:
        vectorized, vmap_method = (
            None
            if name not in kwargs or (name in foreign and _names(callback, name))
            else kwargs.pop(name)
            for name in ("vectorized", "vmap_method")
        )
        method = vmap_methods.choose("pure_callback", vectorized, vmap_method)
        if has_methods:
            return call(callback, result_shape_dtypes, *args, vmap_method=method, **kwargs)
        if method in vmap_methods.LOOPS:
            return call(callback, result_shape_dtypes, *args, **kwargs)
        return _call_on_batches(call, method, callback, result_shape_dtypes, args, kwargs)

    return pure_callback


def _names(callback: Function, name: str) -> bool:
    try:
        return name in inspect.signature(callback).parameters
    except (TypeError, ValueError):  # A builtin may have no signature.
        return False


def _call_on_batches(
    call: Function, method: str, callback: Function, results: Any, args: Any, kwargs: Any
) -> Any:
    """To 0.4.34, which cannot broadcast, and to 0.4.25 takes axis 0's size for the batch's."""
    sharding = kwargs.pop("sharding", None)
    operands, in_tree = tree_flatten((args, kwargs))
    shapes, out_tree = tree_flatten(results)

    def run(*operands: Any, batch: tuple[int, ...]) -> list[Any]:
        args, kwargs = tree_unflatten(in_tree, operands)
        batched = [jax.ShapeDtypeStruct((*batch, *x.shape), x.dtype) for x in shapes]
        return call(callback, batched, *args, sharding=sharding, **kwargs)

    avals = tuple(ShapedArray(x.shape, x.dtype) for x in shapes)
    outputs = _primitive().bind(*operands, run=run, method=method, avals=avals, batch=())
    return tree_unflatten(out_tree, outputs)


@functools.cache
def _primitive() -> Any:
    """Stands for the callback until every enclosing vmap has added its axis."""
    primitive = Primitive("batched_pure_callback")
    primitive.multiple_results = True

    @primitive.def_impl
    def evaluate(*operands: Any, run: Function, batch: Any, **_: Any) -> list[Any]:
        return run(*operands, batch=batch)

    @primitive.def_abstract_eval
    def result_types(*_: Any, avals: Any, batch: Any, **__: Any) -> list[Any]:
        return [ShapedArray((*batch, *aval.shape), aval.dtype) for aval in avals]

    def add_axis(operands: Any, dims: Any, *, batch: Any, **params: Any) -> Any:
        size, operands = vmap_methods.batch_first(params["method"], operands, dims)
        outputs = primitive.bind(*operands, batch=(size, *batch), **params)
        return outputs, [0] * len(outputs)

    batching_rules[primitive] = add_axis
    register_lowering(primitive, lower_fun(evaluate, multiple_results=True))
    register_replication_rules(primitive, lambda avals, **_: len(avals))
    return primitive
