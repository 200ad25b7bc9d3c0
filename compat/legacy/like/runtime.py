"""What callbacks were given, and what meshes and compiled functions were like."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from ..hooks import Swap
from .operands import always
from .restorer import Function, Restorer, Watch


@dataclasses.dataclass(frozen=True)
class _OnNumPy:
    """Equal for equal callbacks, so that JAX compiles a repeated call once."""

    __wrapped__: Function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        args, kwargs = jax.tree_util.tree_map(
            lambda x: np.asarray(x) if _is_plain_array(x) else x, (args, kwargs)
        )
        return self.__wrapped__(*args, **kwargs)


def _is_plain_array(x: Any) -> bool:
    return isinstance(x, jax.Array) and isinstance(x.dtype, np.dtype)  # A typed key is not.


def _passes_arrays(callback: Function, *args: Any, **kwargs: Any) -> bool:
    leaves = jax.tree_util.tree_leaves((args, kwargs))
    return callable(callback) and any(isinstance(x, (jax.Array, np.ndarray)) for x in leaves)


CALLBACKS = Restorer(
    _passes_arrays, lambda own, callback, *args, **kwargs: own(_OnNumPy(callback), *args, **kwargs)
)


def _auto_mesh(own: Function, *args: Any, **kwargs: Any) -> Any:
    mesh = own(*args, **kwargs)
    types = (jax.sharding.AxisType.Auto,) * len(mesh.axis_names)
    return jax.sharding.Mesh(mesh.devices, mesh.axis_names, axis_types=types)


MESH_AXES = Restorer(lambda *args, axis_types=None, **_: not (args[2:] or axis_types), _auto_mesh)


def _costs_in_list(own: Function, compiled: Any) -> Any:
    costs = own(compiled)
    return [costs] if isinstance(costs, dict) else costs


def _watch_costs(watch: Watch) -> Iterator[Swap]:
    owner = jax.stages.Compiled
    watched = watch("jax.stages.Compiled.cost_analysis", owner.cost_analysis)
    yield Swap(owner, "cost_analysis", watched)


COSTS = Restorer(always, _costs_in_list, watches=_watch_costs)
