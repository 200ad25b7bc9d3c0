"""Running a function on each device's shard, under GSPMD and Shardy alike."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .choices import first_found, is_missing, optional
from .lowering import is_for_export

_custom_partitioning = first_found(
    "custom partitioning", "jax.experimental.custom_partitioning:custom_partitioning"
)
_GSPMDSharding = first_found("GSPMDSharding", "jax._src.sharding_impls:GSPMDSharding")
_OpSharding = first_found("OpSharding", "jax._src.lib:xla_client.OpSharding")
_needing_devices = optional(
    "primitives that need devices",
    "jax._src.dispatch:prim_requires_devices_during_lowering",
    since=(0, 4, 23),
)
_KEYWORDS = (
    ()
    if is_missing(_custom_partitioning)
    else inspect.signature(_custom_partitioning.def_partition).parameters
)

# The factor that each axis of an array belongs to, or None for an axis that stays whole.
Axes = Sequence["int | None"]


class _Tiling(NamedTuple):
    tiles: int
    tile_of_device: np.ndarray


def allow_partitioning(primitive: Any) -> None:
    # Without it, XLA gathers the inputs: slower, and as right.
    if _needing_devices is not None and not is_missing(_needing_devices):
        _needing_devices.add(primitive)


def partitioned_devices(context: Any) -> Sequence[Any]:
    """Return the devices over which XLA will partition the module, calling back as it does."""
    axes = context.module_context.axis_context
    if is_for_export(context) or getattr(axes, "manual_axes", None):
        return ()
    mesh_devices = getattr(getattr(axes, "mesh", None), "devices", np.array([]))
    return tuple(getattr(axes, "device_assignment", None) or mesh_devices.flat)


def partitioned(
    context: Any,
    on_shard: Callable[[list[tuple[int, ...]]], Callable[..., Sequence[Any]]],
    output_shapes: Sequence[tuple[int, ...]],
    input_axes: Sequence[Axes],
    output_axes: Sequence[Axes],
) -> Callable[..., Any]:
    """Return a function whose factors stay as they are sharded, while the rest is gathered.

    ``on_shard(shapes)`` returns the function that computes outputs of those shapes.
    """

    devices = partitioned_devices(context)

    def infer(*arguments: Any) -> tuple[Any, ...]:
        inputs = arguments[-2]
        tilings = _choose_tilings(inputs, input_axes, devices)
        return tuple(_sharding(axes, tilings, devices) for axes in output_axes)

    def partition(*arguments: Any) -> tuple[Any, ...]:
        *mesh, inputs, outputs = arguments  # 0.4.13 passes no mesh, and takes none back.
        tilings = _choose_tilings([*inputs, *outputs], [*input_axes, *output_axes], devices)
        shapes = [
            tuple(size // _tile_count(factor, tilings) for size, factor in zip(shape, axes))
            for shape, axes in zip(output_shapes, output_axes)
        ]
        return (
            *mesh,
            lambda *shards: tuple(on_shard(shapes)(*shards)),
            tuple(_sharding(axes, tilings, devices) for axes in output_axes),
            tuple(_sharding(axes, tilings, devices) for axes in input_axes),
        )

    function = _custom_partitioning(lambda *inputs: tuple(on_shard(list(output_shapes))(*inputs)))
    keywords = {
        "infer_sharding_from_operands": infer,  # For GSPMD.
        "sharding_rule": _shardy_rule(input_axes, output_axes),
        "decode_shardings": False,
    }
    function.def_partition(partition, **{k: v for k, v in keywords.items() if k in _KEYWORDS})
    return function


def _shardy_rule(input_axes: Sequence[Axes], output_axes: Sequence[Axes]) -> str:
    # A whole axis gets a factor of its own, so that no sharding spreads through it.
    arrays = [
        " ".join(f"w{i}x{axis}" if f is None else f"f{f}" for axis, f in enumerate(axes))
        for i, axes in enumerate([*input_axes, *output_axes])
    ]
    return f"{', '.join(arrays[: len(input_axes)])} -> {', '.join(arrays[len(input_axes) :])}"


def _choose_tilings(
    arrays: Sequence[Any], axes: Sequence[Axes], devices: Any
) -> dict[int, _Tiling]:
    """Give each factor the tiling of the first array that has one which fits with the rest."""
    chosen: dict[int, _Tiling] = {}
    for array, factors in zip(arrays, axes):
        for size, factor, tiling in zip(array.shape, factors, _tilings(array)):
            # XLA pads an uneven split with garbage, which a kernel must not see.
            if factor is None or factor in chosen or tiling.tiles == 1 or size % tiling.tiles:
                continue
            together = [*chosen.values(), tiling]
            shares = np.bincount(_block_of_device(together, len(devices)))
            if len(shares) == math.prod(t.tiles for t in together) and len(set(shares)) == 1:
                chosen[factor] = tiling
    return chosen


def _tilings(array: Any) -> list[_Tiling]:
    if getattr(array, "sharding", None) is None:
        return []
    sharding = array.sharding._to_xla_hlo_sharding(len(array.shape))
    if sharding.is_replicated() or not sharding.is_tiled():
        return []
    counts = sharding.tile_assignment_dimensions()
    tiles = np.unravel_index(np.argsort(sharding.tile_assignment_devices()), counts)
    return [_Tiling(count, tile) for count, tile in zip(counts, tiles)]


def _tile_count(factor: int | None, tilings: dict[int, _Tiling]) -> int:
    return tilings[factor].tiles if factor in tilings else 1


def _block_of_device(tilings: Sequence[_Tiling], device_count: int) -> np.ndarray:
    blocks = np.zeros(device_count, np.int64)
    for count, tile_of_device in tilings:
        blocks = blocks * count + tile_of_device
    return blocks


def _sharding(axes: Axes, tilings: dict[int, _Tiling], devices: Any) -> Any:
    proto = _OpSharding()
    counts = [_tile_count(factor, tilings) for factor in axes]
    copies = len(devices) // math.prod(counts)
    if copies == len(devices):
        proto.type = _OpSharding.Type.REPLICATED
    else:
        blocks = _block_of_device([tilings[f] for f in axes if f in tilings], len(devices))
        proto.type = _OpSharding.Type.OTHER
        proto.tile_assignment_dimensions = counts + [copies] * (copies > 1)
        proto.tile_assignment_devices = np.argsort(blocks, kind="stable").tolist()
        proto.replicate_on_last_tile_dim = copies > 1
    return _GSPMDSharding(devices, proto)
