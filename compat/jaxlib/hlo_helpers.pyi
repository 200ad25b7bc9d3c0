# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from .._mirror.adapters.lowering.hlo_helpers import DimensionSize as DimensionSize
from .._mirror.adapters.lowering.hlo_helpers import ShapeTypePair as ShapeTypePair
from typing import Any as _Any
custom_call: _Any
from .._mirror.adapters.lowering.mlir import dense_int_array as dense_int_array
from .._mirror.adapters.lowering.mlir import dense_int_array_v6 as dense_int_array_v6
from .._mirror.adapters.lowering.hlo_helpers import dtype_to_ir_type as dtype_to_ir_type
from .._mirror.adapters.lowering.hlo_helpers import ensure_hlo_s32 as ensure_hlo_s32
from .._mirror.adapters.lowering.hlo_helpers import hlo_add as hlo_add
from .._mirror.adapters.lowering.hlo_helpers import hlo_const as hlo_const
from .._mirror.adapters.lowering.hlo_helpers import hlo_min as hlo_min
from .._mirror.adapters.lowering.hlo_helpers import hlo_s32 as hlo_s32
from .._mirror.adapters.lowering.hlo_helpers import hlo_u8 as hlo_u8
from .._mirror.adapters.lowering.hlo_helpers import hlo_const as _ir_constant
ir_constant = _ir_constant
from .._mirror.adapters.lowering.hlo_helpers import hlo_s32 as _ir_constant_i32
ir_constant_i32 = _ir_constant_i32
from .._mirror.adapters.lowering.hlo_helpers import hlo_u8 as _ir_constant_u8
ir_constant_u8 = _ir_constant_u8
from .._mirror.adapters.lowering.hlo_helpers import mk_result_types_and_shapes as mk_result_types_and_shapes
from .._mirror.adapters.lowering.hlo_helpers import shape_dtype_to_ir_type as shape_dtype_to_ir_type
from .._mirror.adapters.lowering.hlo_helpers import shape_tensor as shape_tensor
from jaxlib.hlo_helpers import *
