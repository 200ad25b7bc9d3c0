# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.interpreters.mlir import LoweringRuleContext as LoweringRuleContext
from jax.interpreters.mlir import MeshAxisName as MeshAxisName
from jax.interpreters.mlir import aval_to_ir_type as aval_to_ir_type
from jax.interpreters.mlir import aval_to_ir_types as aval_to_ir_types
from typing import Any as _Any
custom_call: _Any
from ..._mirror.adapters.lowering.mlir import dense_bool_array as dense_bool_array
from ..._mirror.adapters.lowering.mlir import dense_bool_elements as dense_bool_elements
from jax.interpreters.mlir import dense_int_array as dense_int_array
from ..._mirror.adapters.lowering.mlir import dense_int_array_v6 as dense_int_array_v6
from jax.interpreters.mlir import emit_python_callback as emit_python_callback
from jax.interpreters.mlir import flatten_ir_types as flatten_ir_types
from jax.interpreters.mlir import flatten_ir_values as flatten_ir_values
from ..._mirror.adapters.lowering.mlir import flatten_lowering_ir_args as flatten_lowering_ir_args
from jax._src.interpreters.mlir import func_dialect as func_dialect
from jax._src.interpreters.mlir import hlo as hlo
from jax._src.interpreters.mlir import ir_attribute as ir_attribute
from jax.interpreters.mlir import ir_constant as ir_constant
from jax.interpreters.mlir import ir_constants as ir_constants
from jax.interpreters.mlir import register_lowering as register_lowering
from jax.interpreters.mlir import shape_tensor as shape_tensor
from jax.interpreters.mlir import unflatten_ir_values_like_types as unflatten_ir_values_like_types
from jax.interpreters.mlir import *
