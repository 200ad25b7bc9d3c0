"""Names that JAX dropped before 0.4.13."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..._dispatch.choices import first_found
from ..resolve import resolve

# Not jax.Array: a tracer was no DeviceArray, and old code tells the two apart by that.
DeviceArray = first_found("class of concrete arrays", "jax._src.array:ArrayImpl")
Device = jax.Device
Mesh = jax.sharding.Mesh
NamedSharding = jax.sharding.NamedSharding
PartitionSpec = jax.sharding.PartitionSpec
StepTraceContext = jax.profiler.StepTraceAnnotation
TraceContext = jax.profiler.TraceAnnotation
trace_function = jax.profiler.annotate_function
approx_max_k = jax.lax.approx_max_k
approx_min_k = jax.lax.approx_min_k
index = np.s_
partial = functools.partial


def __getattr__(name: str) -> Any:
    """The names of `jax.api` and `xla_bridge` are those of `jax`, with the mirror's adapters."""
    if name.startswith("_"):
        raise AttributeError(name)
    return resolve(f"jax.{name}")


def _indexed(name: str, method: str) -> Callable[..., jax.Array]:
    def update(
        x: Any, idx: Any, y: Any, indices_are_sorted: bool = False, unique_indices: bool = False
    ) -> jax.Array:
        x, y = jnp.asarray(x), jnp.asarray(y)
        if isinstance(idx, list) and idx and all(np.isscalar(each) for each in idx):
            idx = np.asarray(idx)
        # The update was made in the wider type and then cast back, which `at` now objects to.
        wider = jnp.result_type(x, y)
        updated = getattr(x.astype(wider).at[idx], method)(
            y.astype(wider), indices_are_sorted=indices_are_sorted, unique_indices=unique_indices
        )
        return updated.astype(x.dtype)

    update.__name__ = update.__qualname__ = name
    update.__doc__ = f"Return ``x.at[idx].{method}(y)``, for any array ``x``."
    return update


index_update = _indexed("index_update", "set")
index_add = _indexed("index_add", "add")
index_mul = _indexed("index_mul", "multiply")
index_min = _indexed("index_min", "min")
index_max = _indexed("index_max", "max")


def tree_multimap(
    f: Callable[..., Any], tree: Any, *rest: Any, is_leaf: Callable[[Any], bool] | None = None
) -> Any:
    """As `tree_map`. A None in the first tree matches anything in the others, as it did then."""

    def is_users_leaf(node: Any) -> bool:
        return is_leaf is not None and is_leaf(node)

    def apply(first: Any, *others: Any) -> Any:
        return None if first is None and not is_users_leaf(None) else f(first, *others)

    return jax.tree_util.tree_map(
        apply, tree, *rest, is_leaf=lambda node: node is None or is_users_leaf(node)
    )


def alen(a: Any) -> int:
    return len(a) if hasattr(a, "__len__") and getattr(a, "shape", None) != () else 1


def msort(a: Any) -> jax.Array:
    return jnp.sort(a, axis=0)
