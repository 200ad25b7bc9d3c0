"""What an array's type says about a mesh: its varying axes and its Explicit sharding."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import jax

from .autodiff import Zero, instantiate_zeros
from .choices import first_found, is_missing, optional, record
from .primitives import ShapedArray, typeof

# From 0.6, types say along which axes of a shard_map a value varies.
_cast_to_union = optional(
    "cast to varying axes",
    "jax._src.core:auto_insert_reshard",
    "jax._src.core:standard_insert_pvary",
    since=(0, 6),
)
_varying_axes = optional("varying axes", "jax._src.core:standard_vma_rule", since=(0, 6))
_ManualAxisType = optional("type of varying axes", "jax._src.core:ManualAxisType", since=(0, 10))
_unreduced = optional("unreduced axes", "jax.sharding:PartitionSpec.unreduced", since=(0, 6, 1))
HAS_EXPLICIT_AXES = (
    optional("Explicit meshes", "jax.sharding:AxisType", since=(0, 5, 3)) is not None
)
if HAS_EXPLICIT_AXES:
    _current_mesh = first_found("current mesh", "jax._src.mesh:get_abstract_mesh")
    _reshard = first_found("reshard", "jax.sharding:reshard", "jax._src.pjit:reshard")
    _TAKES_MANUAL_AXIS_TYPE = "manual_axis_type" in inspect.signature(ShapedArray).parameters

# For each axis of an output, the (input, axis) pairs from which it may take its sharding.
Sources = Sequence[Sequence[tuple[int, int]]]


def cast_to_same_varying_axes(inputs: Sequence[Any]) -> Sequence[Any]:
    """Make replicated inputs vary like the rest, so that their gradients are summed."""
    if _cast_to_union is None or (is_missing(_cast_to_union) and _mesh_of([]) is None):
        return inputs
    return _cast_to_union(*inputs)


def output_avals(
    name: str,
    inputs: Sequence[Any],
    specs: Sequence[Any],
    sources: Callable[[], Sequence[Sources]],
) -> list[Any]:
    """Return the outputs' types, varying as the inputs do and sharded as ``sources`` says."""
    mesh = _mesh_of(inputs)
    if mesh is None:
        return [ShapedArray(*spec) for spec in specs]
    for index, aval in enumerate(inputs):
        places = (aval, aval.sharding.spec, getattr(aval, "manual_axis_type", None))
        if _unreduced and any(getattr(place, "unreduced", None) for place in places):
            raise TypeError(
                f"{name}: input {index} is unreduced, so each device holds only a partial sum. "
                "Reduce it first, with jax.sharding.reshard or jax.lax.psum."
            )
    manual = {}
    if _varying_axes and (varying := _varying_axes(name, *inputs)):
        if _TAKES_MANUAL_AXIS_TYPE:
            manual["manual_axis_type"] = _ManualAxisType(varying=varying)
        else:
            manual["vma"] = varying
    return [
        ShapedArray(*spec, sharding=_sharding(mesh, inputs, axes), **manual)
        for spec, axes in zip(specs, sources())
    ]


def sharded_like(value: Any, aval: Any) -> Any:
    """Give a value the varying axes and Explicit sharding of a type, as a tangent must have."""
    if _mesh_of([aval]) is None or aval.sharding.mesh.empty:
        return value
    if _varying_axes and _varying_axes("tangent", aval) - _varying_axes("tangent", typeof(value)):
        value, _ = _cast_to_union(value, instantiate_zeros(Zero(aval)))
    got, wanted = typeof(value).sharding.spec, aval.sharding.spec
    return _reshard(value, aval.sharding) if (any(got) or any(wanted)) and got != wanted else value


def has_sharded_rows(value: Any) -> bool:
    """Whether the leading axis is sharded in the type, so that a scan cannot run over it."""
    return HAS_EXPLICIT_AXES and any(tuple(typeof(value).sharding.spec)[:1])


def _mesh_of(avals: Sequence[Any]) -> Any:
    if not HAS_EXPLICIT_AXES:
        return None
    meshes = [*(aval.sharding.mesh for aval in avals), _current_mesh()]
    return next((mesh for mesh in meshes if mesh and not mesh.empty), None)


def _sharding(mesh: Any, inputs: Sequence[Any], axes: Sources) -> Any:
    spec: list[Any] = []
    used: set[Any] = set()
    for candidates in axes:
        spec.append(None)
        for index, axis in candidates:
            entry = [*inputs[index].sharding.spec, *[None] * (axis + 1)][axis]
            names = set(entry) if isinstance(entry, tuple) else {entry}
            if entry and not names & used:
                spec[-1] = entry
                used |= names
                break
    return jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec(*spec))


# Before jax.shard_map (0.6.1), each primitive needs rules that say where it is replicated.
_NEEDS_REPLICATION_RULES = record("shard_map replication rules", not hasattr(jax, "shard_map"))


def register_replication_rules(primitive: Any, output_count: Callable[..., int]) -> None:
    """Declare that outputs are replicated along the axes along which all inputs are."""
    if not _NEEDS_REPLICATION_RULES:
        return
    shard_map = importlib.import_module("jax.experimental.shard_map")

    def replicated_axes(mesh: Any, *inputs: Any, **params: Any) -> list[set[Any]]:
        # None marks a constant.
        axes = set(mesh.axis_names).intersection(*(axes for axes in inputs if axes is not None))
        return [axes] * output_count(**params)

    if hasattr(shard_map, "register_check"):
        shard_map.register_check(primitive)(replicated_axes)
        shard_map.register_standard_rewrite(primitive)
    else:  # To 0.4.14.
        shard_map.register_rule(primitive)(replicated_axes)
