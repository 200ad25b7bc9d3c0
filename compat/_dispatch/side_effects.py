"""Calls that JAX and XLA must neither drop, merge nor hoist."""

from __future__ import annotations

from typing import Any

import jax

from .choices import first_found
from .lowering import ir

_Effect = first_found("effects", "jax._src.effects:Effect")
_ALLOWED = [
    first_found(f"{place} effects", f"jax._src.effects:{place}_effects")
    for place in (
        "lowerable",
        "control_flow_allowed",
        "remat_allowed",
        "custom_derivatives_allowed",
    )
]


class _KernelEffect(_Effect):  # type: ignore[misc,valid-type]
    def __str__(self) -> str:
        return "Kernel"


EFFECT = _KernelEffect()
for _effects in _ALLOWED:
    _effects.add_type(_KernelEffect)


def keep(context: Any, result: Any) -> None:
    """Mark the custom call that made a result. Where XLA partitions, one device runs it."""
    attributes = result.owner.attributes
    attributes["has_side_effect"] = ir.BoolAttr.get(True)
    axes = context.module_context.axis_context
    is_shardy = getattr(jax.config, "jax_use_shardy_partitioner", False)
    if getattr(axes, "manual_axes", None):
        if not is_shardy:
            attributes["mhlo.sharding"] = ir.StringAttr.get("{manual}")
    elif _device_count(axes) > 1:
        attributes["mhlo.sharding"] = ir.StringAttr.get("{maximal device=0}")


def _device_count(axes: Any) -> int:
    devices = getattr(axes, "device_assignment", None) or ()
    return (
        getattr(axes, "num_devices", None)
        or len(devices)
        or getattr(getattr(axes, "mesh", None), "size", 1)
    )
