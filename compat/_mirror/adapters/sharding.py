"""Meshes, shardings, shard_map and pjit under their other spellings."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import jax
from jax.sharding import PartitionSpec

from ..._dispatch import make_mesh as meshes
from ..._dispatch.choices import first_found, optional
from ..._dispatch.make_mesh import AxisType as AxisType
from ..._dispatch.mesh_context import HAS_WHOLE_SET_MESH, empty_mesh, is_eager, jax_mesh, set_mesh
from ..._dispatch.mesh_types import HAS_EXPLICIT_AXES
from ..._dispatch.release import JAX_RELEASE
from ..._dispatch.shard_map import Infer
from ..._dispatch.shard_map import shard_map as shard_map

# Every sharding has been compatible with XLA since 0.4.29.
XLACompatibleSharding = jax.sharding.Sharding

_SingleDeviceSharding = first_found(
    "SingleDeviceSharding", "jax._src.sharding_impls:SingleDeviceSharding"
)
_pvary = optional("pvary", "jax._src.core:pvary", since=(0, 6))
_is_checked = optional(
    "check_vma", "jax._src.config:_check_vma", "jax._src.config:_check_rep", since=(0, 6)
)
_CASTS_ONLY_WHEN_CHECKED = JAX_RELEASE >= (0, 9, 2)


def adapt_make_mesh(_: Any) -> Callable[..., Any]:
    def make_mesh(
        axis_sizes: Any = None,
        axis_names: Any = None,
        axis_types: Any = None,
        *,
        devices: Any = None,
        axis_shapes: Any = None,
    ) -> Any:
        """Return a mesh. With no ``axis_types``, its axes are Explicit from JAX 0.9, else Auto."""
        if (axis_sizes is None) == (axis_shapes is None):
            raise TypeError("make_mesh takes axis_sizes, or its old name axis_shapes. Give one.")
        sizes = axis_shapes if axis_sizes is None else axis_sizes
        default = AxisType.Explicit if JAX_RELEASE >= (0, 9) else AxisType.Auto
        return meshes.make_mesh(sizes, axis_names, axis_types, devices, default)

    return make_mesh


def adapt_set_mesh(original: Any) -> Any:
    return original if HAS_WHOLE_SET_MESH else set_mesh


def adapt_use_mesh(original: Any) -> Any:
    # That of 0.5.0 also turns on an unfinished form of Explicit sharding.
    return original if original and HAS_EXPLICIT_AXES else use_mesh


@contextlib.contextmanager
def use_mesh(mesh: Any) -> Iterator[None]:
    """Set this thread's mesh for a ``with`` block."""
    with set_mesh(mesh):
        yield


def get_mesh() -> Any:
    """Return the mesh from ``set_mesh``, or an empty one."""
    if not is_eager():
        raise ValueError("get_mesh can only be used outside of jax.jit. Call it before.")
    return jax_mesh() or empty_mesh()


def make_single_device_sharding(device: Any, *, memory_kind: str | None = None) -> Any:
    """Return the sharding of an array that lives on one device."""
    options = {} if memory_kind is None else {"memory_kind": memory_kind}  # 0.4.13 has no kinds.
    return _SingleDeviceSharding(device, **options)


def is_single_device_sharding(sharding: Any) -> bool:
    """Whether this is what ``make_single_device_sharding`` gives. A mesh of one device is not."""
    return isinstance(sharding, _SingleDeviceSharding)


def make_array_from_process_local_data(
    sharding: Any, local_data: Any, global_shape: Any = None
) -> Any:
    """Return a sharded array from this process's part, where that is all of it."""
    if not sharding.is_fully_addressable:
        raise NotImplementedError(
            "make_array_from_process_local_data needs JAX 0.4.29 or later for several processes. "
            "Use jax.make_array_from_callback, or compat.partition on the whole array."
        )
    if global_shape is not None and tuple(global_shape) != local_data.shape:
        raise ValueError(
            f"In one process, global_shape must be that of local_data, {local_data.shape}, "
            f"not {global_shape}."
        )
    return jax.device_put(local_data, sharding)


def adapt_old_shard_map(original: Any) -> Any:
    hangs_on_auto = (0, 4, 24) <= JAX_RELEASE < (0, 4, 29)
    if original and "auto" in inspect.signature(original).parameters and not hangs_on_auto:
        return original

    def old_shard_map(
        f: Any, mesh: Any, in_specs: Any, out_specs: Any, check_rep: bool = True, auto: Any = ()
    ) -> Any:
        """Map a function over shards, along the mesh axes that are not in ``auto``."""
        if original and not auto:
            return original(f, mesh, in_specs, out_specs, check_rep)
        if not set(auto) < set(mesh.axis_names):
            raise ValueError(
                f"shard_map: auto is {set(auto)}, but must be some of the mesh axes "
                f"{mesh.axis_names}, and not all."
            )
        manual = set(mesh.axis_names) - set(auto)
        specs = {"in_specs": in_specs, "out_specs": out_specs}
        return shard_map(f, mesh=mesh, axis_names=manual, check_vma=check_rep, **specs)

    return old_shard_map


def smap(f: Any = None, /, *, in_axes: Any = Infer, out_axes: Any, axis_name: Any) -> Any:
    """Map a function over shards along one axis of the mesh in context."""
    if isinstance(axis_name, (list, tuple)):
        raise TypeError(f"smap maps over one mesh axis, not {axis_name}. Use shard_map.")

    def spec(axis: Any) -> Any:
        if axis is not None and not isinstance(axis, int):
            raise TypeError(f"smap: in_axes and out_axes hold ints and None, not {axis!r}.")
        if axis is not None and axis < 0:  # JAX's own takes these for axis 0.
            raise ValueError(f"smap takes no negative axis, such as {axis}. Count from the front.")
        return PartitionSpec() if axis is None else PartitionSpec(*[None] * axis, axis_name)

    specs = functools.partial(jax.tree_util.tree_map, spec, is_leaf=lambda axis: axis is None)
    in_specs = Infer if in_axes is Infer else specs(in_axes)
    return shard_map(f, in_specs=in_specs, out_specs=specs(out_axes), axis_names={axis_name})


def axis_size(axis_name: Any) -> int:
    """Return the size of a mapped axis, or the product of those of several."""
    return jax.lax.psum(1, axis_name)


def adapt_pvary(original: Any) -> Any:
    if original and _CASTS_ONLY_WHEN_CHECKED:
        return original

    def pvary(x: Any, axis_name: Any) -> Any:
        """Mark a value as varying along mesh axes."""
        if original and _is_checked.value:
            return original(x, axis_name)
        # Unchecked, or before 0.6, shard_map sums the gradient itself. A cast would sum it twice.
        if axis_name:
            axis_size(axis_name)  # Refuses an axis that is not mapped.
        return x

    return pvary


def adapt_pcast(original: Any) -> Any:
    if original and _CASTS_ONLY_WHEN_CHECKED:
        return original
    pvary = adapt_pvary(_pvary)

    def pcast(x: Any, axis_name: Any, *, to: str) -> Any:
        """Change how a value's type says that it varies along mesh axes."""
        if original and (to != "varying" or _is_checked.value):
            return original(x, axis_name, to=to)
        if to in ("reduced", "unreduced"):
            raise NotImplementedError(
                f"pcast(to={to!r}) needs JAX 0.8.3 or later. Use to='varying', and sum with psum."
            )
        if to != "varying":
            raise ValueError(f"pcast: to must be 'varying', 'reduced' or 'unreduced', not {to!r}.")
        return pvary(x, axis_name)

    return pcast


def adapt_pjit(original: Any) -> Any:
    if original is None:
        return None
    parameters = inspect.signature(original).parameters
    renamed = {"in_axis_resources": "in_shardings", "out_axis_resources": "out_shardings"}

    @functools.wraps(original)
    def pjit(*args: Any, **options: Any) -> Any:
        for old in renamed.keys() & options.keys():
            if renamed[old] in options:
                raise TypeError(f"pjit got both {renamed[old]} and its old name {old}. Give one.")
            options[renamed[old]] = options.pop(old)
        if "abstracted_axes" not in parameters and options.pop("abstracted_axes", None) is not None:
            raise NotImplementedError(
                "JAX has dropped abstracted_axes. Leave it out, or use the symbolic shapes of "
                "jax.export."
            )
        return original(*args, **options)

    return pjit
