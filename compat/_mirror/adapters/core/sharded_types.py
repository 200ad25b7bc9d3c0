"""`jax.typeof` where types have no sharding. Ours answers as later ones do outside any mesh.

The type must be of JAX's very class and equal to JAX's own, since code hands it back to JAX.
"""

from __future__ import annotations

import dataclasses
import types
from typing import Any

import jax

from ...._dispatch.primitives import ShapedArray
from .avals import typeof as plain_typeof

_HAS_SLOT = "sharding" in ShapedArray.__slots__
_ours: dict[Any, Any] = {}  # The types that we have handed out, where there is no slot to fill.


class _NoMesh:
    empty = True
    size = 0
    shape: Any = types.MappingProxyType({})
    axis_names = axis_sizes = axis_types = shape_tuple = ()
    auto_axes = explicit_axes = manual_axes = ()
    are_all_axes_auto = are_all_axes_explicit = are_all_axes_manual = False


@dataclasses.dataclass(frozen=True, eq=False)
class _Unsharded:
    """JAX compares and hashes the slot of a type, taking an empty one as None."""

    spec: Any
    mesh = _NoMesh()
    memory_kind = None
    is_fully_replicated = True

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, _Unsharded)

    def __hash__(self) -> int:
        return hash(None)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    def shard_shape(self, global_shape: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(global_shape)


def _unsharded(aval: Any) -> _Unsharded:
    return _Unsharded(jax.sharding.PartitionSpec(*[None] * aval.ndim))


class _OnlyOfOurs:
    """An attribute that no other type has, so that no library's test for it changes its answer."""

    def __get__(self, aval: Any, owner: type | None = None) -> _Unsharded:
        if aval is None or _ours.get(_key(aval)) is not aval:
            raise AttributeError("'ShapedArray' object has no attribute 'sharding'")
        return _unsharded(aval)


def _key(aval: Any) -> tuple[Any, ...]:
    return aval.shape, aval.dtype, aval.weak_type


def typeof(x: Any, /) -> Any:
    """Return the JAX type of a value: its shape, dtype and sharding, never its contents."""
    aval = plain_typeof(x)
    is_plain = type(aval) is ShapedArray and not getattr(aval, "named_shape", None)
    if not is_plain or hasattr(aval, "sharding"):
        return aval
    if _HAS_SLOT:
        aval = ShapedArray(*_key(aval))
        aval.sharding = _unsharded(aval)
        return aval
    if "sharding" not in vars(ShapedArray):
        ShapedArray.sharding = _OnlyOfOurs()
    return _ours.setdefault(_key(aval), ShapedArray(*_key(aval)))
