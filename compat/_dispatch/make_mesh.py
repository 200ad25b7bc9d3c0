"""Building a mesh, with axis types where the release has them."""

from __future__ import annotations

import enum
import math
import operator
from collections.abc import Sequence
from typing import Any

import jax

from .._python.pickling import name_for_pickle
from .choices import first_found, optional
from .mesh_types import HAS_EXPLICIT_AXES

_make_mesh = optional("make_mesh", "jax:make_mesh", since=(0, 4, 33))
if _make_mesh is None:
    _arrange = first_found("device order", "jax.experimental.mesh_utils:create_device_mesh")


class _AxisType(enum.Enum):
    """How a mesh axis is sharded: by the compiler, in array types, or inside shard_map."""

    Auto = enum.auto()
    Explicit = enum.auto()
    Manual = enum.auto()

    def __repr__(self) -> str:
        return self.name


name_for_pickle(_AxisType, "sharding.AxisType")
AxisType: Any = jax.sharding.AxisType if HAS_EXPLICIT_AXES else _AxisType


def axes_of_type(mesh: Any, kind: Any) -> frozenset[Any]:
    if not HAS_EXPLICIT_AXES:
        return frozenset(mesh.axis_names if kind is AxisType.Auto else ())
    return frozenset(name for name, its in zip(mesh.axis_names, mesh.axis_types) if its is kind)


def checked_axis_names(caller: str, axis_names: Any, rank: int) -> tuple[Any, ...]:
    names = (axis_names,) if isinstance(axis_names, str) else axis_names
    if not isinstance(names, Sequence) or any(name is None for name in names):
        raise TypeError(f"{caller}: axis_names must be a sequence of names, not {axis_names!r}.")
    if len(names) != rank:
        raise ValueError(
            f"{caller}: the mesh has {rank} axes, but axis_names is {tuple(names)}. "
            "Give one name for each axis."
        )
    if len(set(names)) < rank:
        raise ValueError(f"{caller}: axis_names is {tuple(names)}, but each name must differ.")
    return tuple(names)


def make_mesh(axis_sizes: Any, axis_names: Any, axis_types: Any, devices: Any, default: Any) -> Any:
    """As ``jax.make_mesh``, where no ``axis_types`` means the default for each axis."""
    try:
        sizes = tuple(map(operator.index, axis_sizes))
    except TypeError:
        raise TypeError(
            f"make_mesh: axis_sizes must be a sequence of ints, such as (4,), not {axis_sizes!r}."
        ) from None
    names = checked_axis_names("make_mesh", axis_names, len(sizes))
    types = (
        (default,) * len(sizes) if axis_types is None else _checked_types(axis_types, len(sizes))
    )
    devices = list(jax.devices() if devices is None else devices)
    if min(sizes, default=1) < 1:
        raise ValueError(f"make_mesh: axis_sizes is {sizes}, but each size must be at least 1.")
    if math.prod(sizes) > len(devices):
        raise ValueError(
            f"make_mesh: a mesh of shape {sizes} needs {math.prod(sizes)} devices, but there are "
            f"{len(devices)}. For more CPU devices, set "
            "XLA_FLAGS=--xla_force_host_platform_device_count=N before JAX starts."
        )
    devices = devices[: math.prod(sizes)]
    if HAS_EXPLICIT_AXES:
        return _make_mesh(sizes, names, axis_types=types, devices=devices)
    if _make_mesh:
        return _make_mesh(sizes, names, devices=devices)
    return jax.sharding.Mesh(_arrange(sizes, devices), names)


def _checked_types(axis_types: Any, rank: int) -> tuple[Any, ...]:
    given = axis_types if isinstance(axis_types, (tuple, list)) else (axis_types,)
    # By name, since a vendored copy of compat has its own stand-in.
    if not all(isinstance(t, enum.Enum) and t.name in AxisType.__members__ for t in given):
        raise TypeError(
            f"make_mesh: axis_types must hold compat.sharding.AxisType, not {axis_types!r}."
        )
    types = tuple(AxisType[kind.name] for kind in given)
    if len(types) != rank:
        raise ValueError(
            f"make_mesh: the mesh has {rank} axes, but axis_types is {types}. "
            "Give one type for each axis."
        )
    if not HAS_EXPLICIT_AXES and set(types) - {AxisType.Auto}:
        raise NotImplementedError(
            f"make_mesh: axis_types is {types}, but JAX {jax.__version__} has only Auto axes. "
            "Use AxisType.Auto, or JAX 0.5.3 or later."
        )
    return types
