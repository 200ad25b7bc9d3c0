"""Write against it once, and run on every JAX from 0.4.13 to the newest."""

import importlib as _importlib
import typing as _typing

# First, so that a JAX that is too old gets our error and no other.
from . import _dispatch, _former_homes  # noqa: F401
from .ops.custom_op import CustomOp, custom_op, defjvp
from .ops.exported import load_exported
from .ops.tangents import zero_tangent

__version__ = "0.1.0"

_former_homes.keep_importable()

__all__ = [
    "CustomOp",
    "Variable",
    "VariableStack",
    "custom_op",
    "defjvp",
    "device_mesh",
    "eval_shape",
    "functionalize",
    "get_sharding",
    "keep_constraint",
    "load_exported",
    "make_mesh",
    "partition",
    "partition_by_axname",
    "partition_by_sharding",
    "register_variable_type",
    "shard_map",
    "zero_tangent",
]

# The rest is loaded on first use, so that `import compat` stays light.
_MODULES = "brainpy brainstate derivatives jax jaxlib legacy pallas sharding testing"
_NAMES = {
    "variables": "Variable VariableStack register_variable_type",
    "shapes": "eval_shape functionalize",
    "sharding": "device_mesh get_sharding keep_constraint make_mesh partition "
    "partition_by_axname partition_by_sharding shard_map",
}

if _typing.TYPE_CHECKING:
    from .shapes import eval_shape, functionalize
    from .sharding import (
        device_mesh,
        get_sharding,
        keep_constraint,
        make_mesh,
        partition,
        partition_by_axname,
        partition_by_sharding,
        shard_map,
    )
    from .variables import Variable, VariableStack, register_variable_type


def __getattr__(name: str) -> _typing.Any:
    if name in _MODULES.split():
        return _importlib.import_module(f".{name}", __name__)
    for module, names in _NAMES.items():
        if name in names.split():
            globals()[name] = getattr(_importlib.import_module(f".{module}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
