"""The helpers of `jaxlib.hlo_helpers`, which jaxlib dropped in 0.8.

A size is a Python integer, or a scalar value of the module where it is known only at run time.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Union

import numpy as np

from ...._dispatch.choices import first_found
from ...._dispatch.lowering import ir
from .mlir import adapt_context_first, adapt_ir_constant

_mlir = first_found("lowering helpers", "jax._src.interpreters:mlir")
_constant: Any = adapt_ir_constant(_mlir.ir_constant)
shape_tensor: Any = adapt_context_first(_mlir.shape_tensor)

DimensionSize: Any = Union[int, ir.Value]
ShapeTypePair: Any = tuple[Sequence[DimensionSize], ir.Type]


def dtype_to_ir_type(dtype: Any) -> Any:
    return _mlir.dtype_to_ir_type(np.dtype(dtype))


def shape_dtype_to_ir_type(shape: Sequence[int], dtype: Any) -> Any:
    return ir.RankedTensorType.get(shape, dtype_to_ir_type(dtype))


def hlo_const(x: np.ndarray) -> Any:
    """Emit a constant at its full width, whether or not x64 is on."""
    return _constant(x, canonicalize_types=False)


def hlo_u8(x: int) -> Any:
    return hlo_const(np.array(x, np.uint8))


def hlo_s32(x: int) -> Any:
    return hlo_const(np.array(x, np.int32))


def ensure_hlo_s32(x: Any) -> Any:
    return hlo_s32(x) if isinstance(x, int) else x


def hlo_add(x: Any, y: Any) -> Any:
    if isinstance(x, int) and isinstance(y, int):
        return x + y
    return _mlir.hlo.AddOp(ensure_hlo_s32(x), ensure_hlo_s32(y)).result


def hlo_min(x: Any, y: Any) -> Any:
    if isinstance(x, int) and isinstance(y, int):
        return min(x, y)
    return _mlir.hlo.MinOp(ensure_hlo_s32(x), ensure_hlo_s32(y)).result


def mk_result_types_and_shapes(
    shape_type_pairs: Sequence[Any],
) -> tuple[list[Any], list[Any] | None]:
    """Return the ``result_types`` and ``result_shapes`` of a custom call."""
    unknown = ir.ShapedType.get_dynamic_size()
    sizes = [[d if isinstance(d, int) else unknown for d in shape] for shape, _ in shape_type_pairs]
    types = [ir.RankedTensorType.get(s, pair[1]) for s, pair in zip(sizes, shape_type_pairs)]
    if not any(unknown in shape for shape in sizes):
        return types, None
    return types, [shape_tensor(shape) for shape, _ in shape_type_pairs]
