"""Pallas's changed call forms and late helpers. Each adapter gives None where Pallas is absent."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import jax

from ..classes import AdaptedClass, Arguments
from ..keywords import Function, as_keywords, takes, unsupported
from ..lookup import ABSENT, own

_TRITON_KEYWORDS = ("num_warps", "num_stages")


def _with_pallas(ours: Any, *keywords: str) -> Callable[[Any], Any]:
    def adapter(original: Any) -> Any:
        if takes(original, *keywords):
            return original
        return None if own("jax.experimental.pallas") is ABSENT else ours

    return adapter


def block_spec(original: type | None) -> AdaptedClass | None:
    if original is None:
        return None
    shape_is_first = next(iter(inspect.signature(original).parameters)) == "block_shape"

    def arguments(*args: Any, **kwargs: Any) -> Arguments:
        first, second = (*args, None, None)[:2]
        is_map_first = callable(first) or (first is None and not callable(second) and len(args) > 1)
        order = ("index_map", "block_shape") if is_map_first else ("block_shape", "index_map")
        args = () if first is None and len(args) == 1 else args
        keywords = as_keywords("BlockSpec", (*order, "memory_space", "indexing_mode"), args, kwargs)
        shape = keywords.get("block_shape")
        if not shape_is_first and shape is not None and keywords.get("index_map") is None:
            # Without a map, these releases give the block mapping the whole array's shape.
            keywords["index_map"] = lambda *_: (0,) * len(shape)
        return (), keywords

    def is_right(positional: int, keywords: tuple[str, ...]) -> bool:
        return not positional and (shape_is_first or "block_shape" not in keywords)

    return AdaptedClass(original, arguments=arguments, takes=is_right)


@dataclasses.dataclass(frozen=True)
class _TritonOptions:
    """Options for the Triton backend, for ``pallas_call(compiler_params=...)``."""

    num_warps: int | None = None
    num_stages: int | None = None


@dataclasses.dataclass(frozen=True)
class _TpuOptions:
    """Options for the TPU backend, for ``pallas_call(compiler_params=...)``."""

    dimension_semantics: Any = None
    vmem_limit_bytes: int | None = None
    collective_id: int | None = None


triton_params, tpu_params = _with_pallas(_TritonOptions), _with_pallas(_TpuOptions)


def pallas_call(original: Function | None) -> Function | None:
    if original is None:
        return None
    from ..._dispatch import pallas

    parameters = inspect.signature(original).parameters
    takes_keywords = any(found.kind is found.VAR_KEYWORD for found in parameters.values())
    takes_dicts = pallas.with_options is pallas.as_dicts

    def is_foreign(params: Any) -> bool:
        if isinstance(params, Mapping):
            has_classes = any(map(dataclasses.is_dataclass, params.values()))
            return not (takes_dicts or has_classes)
        return isinstance(params, (_TritonOptions, _TpuOptions))

    def make(*args: Any, **kwargs: Any) -> Any:
        call = original(*args, **kwargs)
        needs_inlining = kwargs.get("interpret") and not pallas.LOWERS_ANYWHERE
        return pallas.inlined(call) if needs_inlining else call

    @functools.wraps(original)
    def pallas_call(*args: Any, **kwargs: Any) -> Any:
        loose = [name for name in (*_TRITON_KEYWORDS, "mosaic_params") if name in kwargs]
        backend = None if "backend" in parameters else kwargs.pop("backend", None)
        if backend not in (None, "triton", "mosaic_tpu"):
            raise unsupported("pallas_call", f"backend={backend!r}", "Pass its CompilerParams.")
        params = kwargs.get("compiler_params")
        # Where Triton is not the default, only its options can ask for it.
        asks_for_triton = backend == "triton" and params is None
        if not (is_foreign(params) or (loose and not takes_keywords) or asks_for_triton):
            if params is None:
                kwargs.pop("compiler_params", None)
            return make(*args, **kwargs)
        triton, tpu = _by_backend(kwargs.pop("compiler_params", None))
        triton.update({name: kwargs.pop(name) for name in _TRITON_KEYWORDS if name in kwargs})
        tpu.update(kwargs.pop("mosaic_params", None) or {})
        kwargs.pop("backend", None)
        build = functools.partial(make, *args, **kwargs)
        return build() if kwargs.get("interpret") else pallas.with_options(build, triton, tpu)

    return pallas_call


def _by_backend(params: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    if isinstance(params, (_TritonOptions, _TpuOptions)):
        given = {name: value for name, value in vars(params).items() if value is not None}
        return (given, {}) if isinstance(params, _TritonOptions) else ({}, given)
    if not isinstance(params or {}, Mapping):
        raise TypeError("pallas_call: give every option in compiler_params, or none of them.")
    rest = dict(params or {})
    triton, tpu = dict(rest.pop("triton", {})), dict(rest.pop("mosaic", {}))
    triton.update({name: rest.pop(name) for name in _TRITON_KEYWORDS if name in rest})
    if rest:
        raise unsupported("pallas_call", f"{sorted(rest)}", "Pass the backend's CompilerParams.")
    return triton, tpu


def _load(ref: Any, **options: Any) -> Any:
    """Read a ref, where ``mask`` is true if one is given."""
    from ..._dispatch.pallas import load

    return load(ref, (slice(None),) * len(ref.shape), **options)


def _store(ref: Any, val: Any, **options: Any) -> None:
    """Write a ref, where ``mask`` is true if one is given."""
    from ..._dispatch.pallas import store

    store(ref, (slice(None),) * len(ref.shape), val, **options)


def _align_to(a: Any, alignment: Any) -> Any:
    """Round up to a multiple of ``alignment``."""
    return (a + alignment - 1) // alignment * alignment


def _loop(
    lower: Any, upper: Any, *, init_carry: Any = None, step: Any = 1, unroll: Any = None
) -> Function:
    """Return a decorator that runs its function for each index, and gives the last carry."""

    def run(body: Function) -> Any:
        def advance(count: Any, carry: Any) -> Any:
            index = lower + count * step
            return body(index) if init_carry is None else body(index, carry)

        # Unrolling changes no result, and the oldest releases do not offer it.
        hint = {"unroll": unroll} if unroll and takes(jax.lax.fori_loop, "unroll") else {}
        return jax.lax.fori_loop(0, -((lower - upper) // step), advance, init_carry, **hint)

    return run


load, store, align_to = _with_pallas(_load), _with_pallas(_store), _with_pallas(_align_to)
loop = _with_pallas(_loop, "init_carry")
