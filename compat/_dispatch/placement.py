"""Putting arrays on devices, eagerly and under a transformation."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any

import jax
import numpy as np
from jax.sharding import NamedSharding, PartitionSpec, Sharding

from .choices import optional
from .make_mesh import AxisType, axes_of_type
from .mesh_context import abstract_mesh, is_eager, manual_axes
from .primitives import Tracer, typeof
from .release import JAX_RELEASE

_reshard = optional("reshard", "jax.sharding:reshard", "jax._src.pjit:reshard", since=(0, 5, 3))
_RESHARD_TRANSPOSES_TO_NO_MESH = JAX_RELEASE >= (0, 7, 2)


def names_in(entry: Any) -> tuple[Any, ...]:
    """Return the mesh axes in one entry of a PartitionSpec."""
    if entry is None or entry is PartitionSpec.UNCONSTRAINED:
        return ()
    return tuple(entry) if isinstance(entry, (tuple, list)) else (entry,)


def entries_of(spec: Any) -> tuple[Any, ...]:
    # New releases refuse to iterate over a spec that has unreduced axes.
    return tuple(getattr(spec, "partitions", spec))


def restricted(spec: Iterable[Any], axes: Any) -> Any:
    """Return the spec with only these mesh axes."""
    kept = [tuple(name for name in names_in(entry) if name in axes) for entry in entries_of(spec)]
    return PartitionSpec(*(names[0] if len(names) == 1 else names or None for names in kept))


def without_manual_axes(target: Any) -> Any:
    """Inside shard_map, return what is left of a sharding to ask for, or None."""
    manual = manual_axes()
    if not manual or not isinstance(target, NamedSharding):
        return target
    if not manual.issubset(target.mesh.axis_names):
        return None  # The shard is on a device of another mesh, such as pmap's.
    free = set(target.mesh.axis_names) - manual
    spec = restricted(target.spec, free)
    # Before 0.8, a constraint there fails the check of replication, or spoils the result's
    # sharding. Only on Auto axes is it a mere hint that can be left out.
    named = {name for entry in spec for name in names_in(entry)}
    is_hint = not named & axes_of_type(target.mesh, AxisType.Explicit)
    if not named or (is_hint and JAX_RELEASE < (0, 8)):
        return None
    return NamedSharding(abstract_mesh(), spec)


def place(arrays: list[Any], target: Any) -> list[Any]:
    """Return the arrays on a device, or sharded."""
    if not isinstance(target, Sharding):
        return jax.device_put(arrays, target)
    if not is_eager():
        return [_constrain(array, target) for array in arrays]
    if target.is_fully_addressable:
        return jax.device_put(arrays, target)
    return [_place_across_processes(array, target) for array in arrays]


def _place_across_processes(array: Any, sharding: Any) -> Any:
    # Old releases' device_put refuses this, and new ones refuse an array that is committed.
    if getattr(array, "is_fully_addressable", True):
        return jax.make_array_from_callback(array.shape, sharding, lambda index: array[index])
    return _identity_to(sharding)(array)


@functools.lru_cache(maxsize=64)
def _identity_to(sharding: Any) -> Any:
    return jax.jit(lambda array: array, out_shardings=sharding)


def _constrain(array: Any, sharding: Any) -> Any:
    # device_put will not do: jit drops it, and vmap applies it to the wrong axes.
    if not isinstance(sharding, NamedSharding):
        return jax.lax.with_sharding_constraint(array, sharding)
    try:
        return _constrain_on_mesh(array, sharding)
    except ValueError as error:
        if "incompatible devices" not in str(error):
            raise
    # Under an eager grad or vmap, an array that is committed elsewhere has to be moved first.
    moved = jax.device_put(array, NamedSharding(sharding.mesh, PartitionSpec()))
    return _constrain_on_mesh(moved, sharding)


def _constrain_on_mesh(array: Any, sharding: Any) -> Any:
    if not axes_of_type(sharding.mesh, AxisType.Explicit):
        if isinstance(array.dtype, np.dtype):
            return jax.lax.with_sharding_constraint(array, sharding)
        return _identity_to(sharding)(array)  # Before 0.6.2, XLA refuses that for random keys.
    if typeof(array).sharding.mesh.empty and not _RESHARD_TRANSPOSES_TO_NO_MESH:
        array = jax.numpy.where(True, array, array)  # Its type now has the mesh in context.
    return _reshard_to(sharding)(array)


@functools.lru_cache(maxsize=64)
def _reshard_to(sharding: Any) -> Any:
    mesh, typed = sharding.mesh, sharding
    if axes_of_type(mesh, AxisType.Auto):
        typed = NamedSharding(
            mesh, restricted(sharding.spec, axes_of_type(mesh, AxisType.Explicit))
        )
    # reshard sets the type, and out_shardings the Auto axes and the devices. A bare reshard also
    # fails under an eager vmap on 0.8.3 and 0.9.0.
    return jax.jit(lambda array: _reshard(array, typed), out_shardings=sharding)


def pinned(array: Any) -> Any:
    """Constrain an array to the sharding that it has, where that is known and could change."""
    if is_eager() or isinstance(array, (Tracer, np.ndarray)) or len(array.sharding.device_set) == 1:
        return array
    return array if manual_axes() else _constrain(array, array.sharding)
