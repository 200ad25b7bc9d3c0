"""What JAX once let pass in trees, tracers and users' rules."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jax import tree_util

from ..._dispatch.choices import optional
from ..._dispatch.primitives import Tracer
from ..hooks import Swap
from ..insiders import is_insider

_PARTIAL_EVAL = "jax._src.interpreters.partial_eval"
_MLIR = "jax._src.interpreters.mlir"
_DTYPES = "jax._src.dtypes"
_read_dtype = optional(
    "reader of users' dtypes", f"{_DTYPES}:check_and_canonicalize_user_dtype", since=(0, 7, 2)
)
_axis_batchers = optional(
    "table of axis batchers",
    "jax._src.interpreters.batching:axis_primitive_batchers",
    since=(0, 4, 36),
)
_cached = optional(
    "cached abstract evaluation", f"{_PARTIAL_EVAL}:_cached_abstract_eval", since=(0, 7)
)
_CacheKey = optional("key of cached lowerings", f"{_MLIR}:LoweringCacheKey", since=(0, 7))


def none_as_prefix() -> Iterator[Swap]:
    PyTreeDef: Any = type(tree_util.tree_structure(0))
    own = PyTreeDef.flatten_up_to

    def flatten_up_to(self: Any, tree: Any) -> list[Any]:
        try:
            return own(self, tree)
        except ValueError as error:
            if "Expected None" not in str(error):
                raise
        filled = self.unflatten([0] * self.num_leaves)
        marks, with_nones = tree_util.tree_flatten(filled, is_leaf=lambda x: x is None)
        return [part for mark, part in zip(marks, own(with_nones, tree)) if mark is not None]

    yield Swap(PyTreeDef, "flatten_up_to", flatten_up_to)


def hashable_tracers() -> Iterator[Swap]:
    def by_identity(self: Any) -> int:
        if is_insider(sys._getframe(1)):  # JAX tells a traced value from a static one by this.
            raise TypeError(f"unhashable type: {type(self).__name__!r}")
        return object.__hash__(self)

    yield Swap(Tracer, "__hash__", by_identity)


def unhashable_parameters() -> Iterator[Swap]:
    """Two caches hash them. Such an equation does without both."""

    @functools.wraps(_cached)
    def abstract_eval(primitive: Any, /, *avals: Any, **params: Any) -> Any:
        try:
            return _cached(primitive, *avals, **params)
        except TypeError:  # If it is the rule's own error, it comes again.
            pass
        return primitive.abstract_eval(*avals, **params)

    def cache_key(*args: Any, **kwargs: Any) -> Any:
        try:
            hash(key := _CacheKey(*args, **kwargs))
        except TypeError:
            return object()
        return key

    yield Swap(sys.modules[_PARTIAL_EVAL], "_cached_abstract_eval", abstract_eval)
    yield Swap(sys.modules[_MLIR], "LoweringCacheKey", cache_key)


def idle_axis_batchers() -> Iterator[Swap]:
    Table: Any = type(_axis_batchers)
    own = Table.__setitem__

    def register(table: Any, primitive: Any, rule: Callable[..., Any]) -> None:
        def batch(size: int, name: Any, trace: Any, inputs: Any, axes: Any, **params: Any) -> Any:
            named = (each for each in tree_util.tree_leaves(params) if type(each) is type(name))
            if any(axis is not None for axis in axes) or name in named:
                return rule(size, name, trace, inputs, axes, **params)
            outputs = primitive.bind(*inputs, **params)
            return outputs, [None] * len(outputs) if primitive.multiple_results else None

        own(table, primitive, batch)

    yield Swap(Table, "__setitem__", register)


def integer_tangents() -> Iterator[Swap]:
    own = jax.custom_jvp.defjvp

    @functools.wraps(own)
    def defjvp(self: Any, jvp: Any, *args: Any, **kwargs: Any) -> Any:
        own(self, jvp if is_insider(sys._getframe(1)) else _with_float0(jvp), *args, **kwargs)
        return jvp

    yield Swap(jax.custom_jvp, "defjvp", defjvp)


def _with_float0(rule: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(rule)
    def with_float0(*args: Any, **kwargs: Any) -> Any:
        pair = rule(*args, **kwargs)
        if not (isinstance(pair, (tuple, list)) and len(pair) == 2):
            return pair  # JAX has the error for that.
        primals, (tangents, tree) = tree_util.tree_leaves(pair[0]), tree_util.tree_flatten(pair[1])
        are_exact = [_is_exact(p) and _is_exact(t) for p, t in zip(primals, tangents)]
        if len(primals) != len(tangents) or not any(are_exact):
            return pair
        return pair[0], tree_util.tree_unflatten(
            tree,
            [
                np.zeros(np.shape(tangent), jax.dtypes.float0) if is_exact else tangent
                for tangent, is_exact in zip(tangents, are_exact)
            ],
        )

    return with_float0


def _is_exact(value: Any) -> bool:
    dtype = getattr(value, "dtype", None)
    if dtype is None:
        return isinstance(value, int)
    return getattr(dtype, "kind", "") in ("b", "i", "u") or jax.dtypes.issubdtype(
        dtype, jax.dtypes.prng_key
    )


def arrays_as_dtypes() -> Iterator[Swap]:
    @functools.wraps(_read_dtype)
    def read(dtype: Any, *args: Any, **kwargs: Any) -> Any:
        return _read_dtype(dtype.dtype if isinstance(dtype, jax.Array) else dtype, *args, **kwargs)

    yield Swap(sys.modules[_DTYPES], _read_dtype.__name__, read)


def specs_as_json() -> Iterator[Swap]:
    own = json.JSONEncoder.default

    @functools.wraps(own)
    def default(self: Any, o: Any) -> Any:
        return list(o) if isinstance(o, jax.sharding.PartitionSpec) else own(self, o)

    yield Swap(json.JSONEncoder, "default", default)
