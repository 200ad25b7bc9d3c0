"""The mesh in context: JAX's own, ours where JAX has none, and the axes that are manual."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from .choices import first_found, optional, record
from .make_mesh import AxisType, axes_of_type
from .mesh_types import HAS_EXPLICIT_AXES
from .release import JAX_RELEASE

is_eager = first_found("trace state", "jax._src.core:trace_state_clean")
_resources = first_found("stack of meshes", "jax._src.mesh:thread_resources")
_cache_key = optional(
    "meshes in the cache key", "jax._src.config:mesh_context_manager", since=(0, 4, 37)
)
if HAS_EXPLICIT_AXES:
    _concrete, _abstract = (
        first_found(f"setting {name}", f"jax._src.config:{name}", f"jax._src.mesh:{name}")
        for name in ("device_context", "abstract_mesh_context_manager")
    )
    _UNSET = first_found("unset setting", "jax._src.config:config_ext.unset")
    _get_abstract_mesh = first_found("current mesh", "jax._src.mesh:get_abstract_mesh")
# Before that, set_mesh is missing, is no context manager, or refuses None.
HAS_WHOLE_SET_MESH = record("JAX's own set_mesh", JAX_RELEASE >= (0, 10))


class _PerThread(threading.local):
    default: Any = None  # From device_mesh.
    set_mesh: Any = None  # From set_mesh, where JAX has no place for it.
    mapped: Any = None  # The mesh of the innermost shard_map, and below all its manual axes.
    manual: frozenset[Any] = frozenset()


_thread = _PerThread()


def empty_mesh() -> Any:
    return jax.sharding.Mesh(np.empty((), object), ())


def jax_mesh() -> Any:
    """Return the mesh from ``set_mesh``, or None."""
    mesh = _concrete.value if HAS_EXPLICIT_AXES else _thread.set_mesh
    return None if mesh is None or mesh.empty else mesh


def default_mesh() -> Any:
    """Return the mesh from the innermost ``set_mesh`` or ``device_mesh``, or None."""
    mesh = jax_mesh()
    return _thread.default if mesh is None else mesh


def abstract_mesh() -> Any:
    """Return the mesh that JAX's types refer to here, or None."""
    mesh = _get_abstract_mesh() if HAS_EXPLICIT_AXES else None
    return None if not mesh or mesh.empty else mesh


def mapped_mesh() -> Any:
    return _thread.mapped


def manual_axes() -> frozenset[Any]:
    """Return the mesh axes that enclosing calls of shard_map have made manual."""
    if not HAS_EXPLICIT_AXES:
        return _thread.manual
    mesh = abstract_mesh()
    return frozenset() if mesh is None else axes_of_type(mesh, AxisType.Manual)


@contextlib.contextmanager
def inside_shard_map(mesh: Any, axes: frozenset[Any]) -> Iterator[None]:
    before = _thread.mapped, _thread.manual
    _thread.mapped, _thread.manual = mesh, _thread.manual | axes
    try:
        yield
    finally:
        _thread.mapped, _thread.manual = before


@contextlib.contextmanager
def as_default(mesh: Any) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        # Explicit axes need JAX's context, and JAX refuses any mesh but the one that it was given.
        if mesh != jax_mesh() and (jax_mesh() is not None or axes_of_type(mesh, AxisType.Explicit)):
            if not is_eager():
                raise ValueError(
                    "device_mesh cannot bring in an Explicit mesh, or replace that of set_mesh, "
                    "inside jit or another transformation. Enter it outside."
                )
            stack.enter_context(set_mesh(mesh))
        stack.enter_context(_in_cache_key(mesh))
        stack.callback(setattr, _thread, "default", _thread.default)
        _thread.default = mesh
        yield


@contextlib.contextmanager
def _in_cache_key(mesh: Any) -> Iterator[None]:
    """Keep jit from reusing a trace that was made under another default mesh.

    Every mesh on the stack of ``with mesh:`` is in the key, but only the top one has any other
    effect. So ours goes in under a copy of the top.
    """
    top = _resources.env
    if _cache_key is None:
        with mesh, top.physical_mesh:
            yield
        return
    _resources.stack += [top.with_mesh(mesh), top]  # By hand, as `with mesh:` came to warn.
    before = _cache_key.swap_local((*_cache_key.value, mesh))
    try:
        yield
    finally:
        _cache_key.set_local(before)
        del _resources.stack[-2:]


class set_mesh:
    """Set this thread's mesh, for good or as a context manager. None clears it."""

    _before: Any

    def __init__(self, mesh: Any) -> None:
        if isinstance(mesh, set_mesh):  # To JAX 0.7.0, the result was passed back to undo the call.
            mesh = mesh._before
        if mesh is not None and not isinstance(mesh, jax.sharding.Mesh):
            raise ValueError(f"set_mesh takes a jax.sharding.Mesh or None, not {mesh!r}.")
        if not is_eager():
            raise ValueError("set_mesh can only be used outside of jax.jit. Call it before.")
        if mesh is not None and axes_of_type(mesh, AxisType.Manual):
            raise ValueError("set_mesh takes no Manual axes. Use shard_map to make an axis manual.")
        self._before = jax_mesh()
        self._undo = _swap_settings(mesh) if HAS_EXPLICIT_AXES else _swap_entered_mesh(mesh)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: Any) -> None:
        self._undo()


def _swap_settings(mesh: Any) -> Any:
    if mesh is None or mesh.empty:
        concrete, abstract = _UNSET, _UNSET
    else:
        concrete, abstract = mesh, mesh.abstract_mesh
    before = _concrete.swap_local(concrete), _abstract.swap_local(abstract)

    def undo() -> None:
        _concrete.set_local(before[0])
        _abstract.set_local(before[1])

    return undo


def _swap_entered_mesh(mesh: Any) -> Any:
    """Replace the top of the stack of ``with mesh:``, which gives bare specs their mesh.

    A push would unbalance the stack when the mesh is set for good inside such a block.
    """

    def replace_top(environment: Any) -> None:
        _resources.stack[-1] = environment
        with empty_mesh():  # On leaving, JAX takes its mesh and its cache key from the stack.
            pass

    before = _thread.set_mesh, _resources.stack[-1]
    _thread.set_mesh = mesh
    replace_top(before[1].with_mesh(empty_mesh() if mesh is None else mesh))

    def undo() -> None:
        _thread.set_mesh = before[0]
        replace_top(before[1])

    return undo
