# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.export import DisabledSafetyCheck as DisabledSafetyCheck
from jax.export import Exported as Exported
from jax.export import SymbolicScope as SymbolicScope
from jax.export import default_export_platform as default_export_platform
from jax.export import deserialize as deserialize
from jax.export import is_symbolic_dim as is_symbolic_dim
from jax.export import maximum_supported_calling_convention_version as maximum_supported_calling_convention_version
from jax.export import minimum_supported_calling_convention_version as minimum_supported_calling_convention_version
from jax.export import symbolic_args_specs as symbolic_args_specs
from jax.export import symbolic_shape as symbolic_shape
from jax.export import *
