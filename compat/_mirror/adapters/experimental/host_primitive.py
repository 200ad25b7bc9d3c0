"""The primitive behind our host_callback.

JAX's callbacks each lack something that it had: `jax.debug.callback` runs once for each row under
vmap and is not ordered on several devices, and `io_callback` is refused under grad and checkpoint.
"""

from __future__ import annotations

import functools
from typing import Any

import jax

from ...._dispatch.choices import first_found, optional
from ...._dispatch.lowering import lower_fun, register_lowering
from ...._dispatch.mesh_types import register_replication_rules
from ...._dispatch.primitives import Primitive, batching_rules
from ...keywords import Function

_io_callback = first_found("io_callback", "jax.experimental:io_callback")
_jvp_rules = first_found("JVP rules", "jax.interpreters.ad:primitive_jvps")
_TokenSet = first_found("token sets", "jax._src.interpreters.mlir:TokenSet")
_Effect = first_found("effects", "jax._src.effects:Effect")
_ORDERED_IO = first_found("ordered IO effect", "jax._src.callback:_OrderedIOEffect")


class _HostEffect(_Effect):  # type: ignore[misc,valid-type]
    pass


class _OrderedHostEffect(_HostEffect):
    pass


for _place in ("lowerable", "control_flow_allowed", "remat_allowed", "custom_derivatives_allowed"):
    first_found(f"{_place} effects", f"jax._src.effects:{_place}_effects").add_type(_HostEffect)
first_found("ordered effects", "jax._src.effects:ordered_effects").add_type(_OrderedHostEffect)
if _shardable := optional(
    "shardable effects", "jax._src.effects:shardable_ordered_effects", since=(0, 4, 18)
):
    _shardable.add_type(_OrderedHostEffect)
_ORDERED, _UNORDERED = _OrderedHostEffect(), _HostEffect()

_primitive = Primitive("host_callback")
_primitive.multiple_results = True


def bind(
    run: Function, leaves: list[Any], *, results: tuple[Any, ...] | None, ordered: bool
) -> Any:
    """Call ``run(*leaves, transforms=...)`` on the host. A tap has None for ``results``.

    A tap returns its operands: under grad, JAX drops from a scan whatever leads to no output.
    """
    count = len(leaves if results is None else results)
    params = {"run": run, "results": results, "count": count, "ordered": ordered}
    return _primitive.bind(*leaves, transforms=(), **params)


@_primitive.def_impl
def _evaluate(*leaves: Any, run: Function, results: Any, transforms: Any, **_: Any) -> Any:
    jax.effects_barrier()  # Compiled callbacks that were started earlier come first.
    values = run(*leaves, transforms=transforms)
    return leaves if results is None else [jax.numpy.asarray(value) for value in values]


@_primitive.def_effectful_abstract_eval
def _result_types(*avals: Any, results: Any, ordered: bool, **_: Any) -> Any:
    return list(avals if results is None else results), {_ORDERED if ordered else _UNORDERED}


def _lower(context: Any, *operands: Any, results: Any, ordered: bool, **params: Any) -> Any:
    shapes = [jax.ShapeDtypeStruct(aval.shape, aval.dtype) for aval in results or ()]
    on_host = functools.partial(params["run"], transforms=params["transforms"])

    def call(*leaves: Any) -> Any:
        values = _io_callback(on_host, shapes, *leaves, ordered=ordered)
        return leaves if results is None else values

    emit = lower_fun(call, multiple_results=True)
    if not ordered:
        return emit(context, *operands)
    # Lend our token to io_callback, and take it back.
    lent = _TokenSet({_ORDERED_IO: context.tokens_in.get(_ORDERED)})
    inner = context.replace(tokens_in=lent, tokens_out=None)
    outputs = emit(inner, *operands)
    context.set_tokens_out(_TokenSet({_ORDERED: inner.tokens_out.get(_ORDERED_IO)}))
    return outputs


def _require_tap(results: Any, transformation: str) -> None:
    if results is not None:
        raise NotImplementedError(
            f"host_callback.call does not work under {transformation}. Use jax.pure_callback."
        )


def _batch(leaves: Any, dims: Any, *, transforms: Any, **params: Any) -> Any:
    _require_tap(params["results"], "vmap")
    step = ("batch", (("batch_dims", tuple(dims)),))
    return _primitive.bind(*leaves, transforms=(*transforms, step), **params), dims


def _jvp(primals: Any, tangents: Any, **params: Any) -> Any:
    _require_tap(params["results"], "differentiation")
    return _primitive.bind(*primals, **params), tangents


batching_rules[_primitive] = _batch
_jvp_rules[_primitive] = _jvp
register_lowering(_primitive, _lower)
register_replication_rules(_primitive, lambda count, **_: count)
