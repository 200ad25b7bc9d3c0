# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.export import DisabledSafetyCheck as DisabledSafetyCheck
from jax.export import Exported as Exported
from jax.export import SymbolicScope as SymbolicScope
from typing import Any as _Any
call: _Any
from jax.export import default_export_platform as _default_lowering_platform
default_lowering_platform = _default_lowering_platform
from jax.export import deserialize as deserialize
from typing import Any as _Any
export: _Any
from jax.export import is_symbolic_dim as is_symbolic_dim
from jax.export import maximum_supported_calling_convention_version as _maximum_supported_serialization_version
maximum_supported_serialization_version = _maximum_supported_serialization_version
from jax.export import minimum_supported_calling_convention_version as _minimum_supported_serialization_version
minimum_supported_serialization_version = _minimum_supported_serialization_version
from typing import Any as _Any
serialize: _Any
from jax.export import symbolic_args_specs as symbolic_args_specs
from jax.export import symbolic_shape as symbolic_shape
from jax.experimental.export import *
