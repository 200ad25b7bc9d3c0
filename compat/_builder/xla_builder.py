"""A small XLA builder that emits MLIR, for releases whose jaxlib has none (from 0.6.1).

It covers what rules for custom calls use: the calls, constants, tuples and shapes.
"""

from __future__ import annotations

import enum
import functools
import operator
import re
import types
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from .._dispatch.choices import first_found
from .._dispatch.lowering import (
    TYPED_FFI,
    alias_attribute,
    ir,
    layouts_attribute,
    mark_as_typed,
    tensor_type,
)
from . import targets

Shape = first_found("XLA shapes", "jaxlib.xla_client:Shape")
_constant = first_found("MLIR constants", "jax._src.interpreters.mlir:_numpy_array_constant")


class UnsupportedOperationError(NotImplementedError, AttributeError):
    """An AttributeError too, so that `hasattr` can ask."""


def _refuse(what: str) -> NoReturn:
    raise UnsupportedOperationError(
        f"{what} is not available: this JAX has no XLA builder, and compat's own covers only "
        "custom calls, constants, tuples and shapes. Write the rule as an MLIR lowering:\n\n"
        "    def rule(context, *operands, **static):\n"
        "        in_jax = mlir.lower_fun(function_of_arrays, multiple_results=True)\n"
        "        return in_jax(context, *operands)\n\n"
        '    op.def_mlir_lowering("cpu", rule)\n\n'
        'For a bare primitive, the last line is mlir.register_lowering(primitive, rule, "cpu").'
    )


class XlaOp:
    """A value in a rule: an MLIR value, or a tuple of `XlaOp`."""

    def __init__(self, shape: Any, value: Any, literal: np.ndarray | None = None) -> None:
        self._shape = shape
        self._value = value
        self._literal = literal

    def __repr__(self) -> str:
        return f"XlaOp({self._shape})"


class XlaBuilder:
    """What a builder-style rule gets first. It cannot build a computation of its own."""

    _platform: str | None

    def __init__(self, name: str) -> None:
        _refuse("XlaBuilder()")

    def get_shape(self, operand: XlaOp) -> Any:
        return _checked("get_shape", operand)._shape

    GetShape = get_shape

    def is_constant(self, operand: XlaOp) -> bool:
        return _checked("is_constant", operand)._literal is not None

    def __getattr__(self, name: str) -> NoReturn:
        _refuse(f"XlaBuilder.{name}")


def run_rule(
    rule: Callable[..., Any], platform: str | None, shapes: Sequence[Any], values: Sequence[Any]
) -> list[Any]:
    """Return the MLIR values of the operations that ``rule(builder, *operands)`` lists."""
    builder = object.__new__(XlaBuilder)
    builder._platform = platform
    return [result._value for result in rule(builder, *map(XlaOp, shapes, values))]


class CustomCallApiVersion(enum.IntEnum):
    API_VERSION_ORIGINAL = 1
    API_VERSION_STATUS_RETURNING = 2
    API_VERSION_STATUS_RETURNING_UNIFIED = 3
    API_VERSION_TYPED_FFI = 4


class CustomCallSchedule(enum.IntEnum):
    """A hint, which JAX dropped on its way to MLIR too."""

    SCHEDULE_NONE = 0
    SCHEDULE_LATEST = 1
    SCHEDULE_EARLIEST = 2


_ORIGINAL = CustomCallApiVersion.API_VERSION_ORIGINAL
_ANY_TIME = CustomCallSchedule.SCHEDULE_NONE


def constant(builder: XlaBuilder, literal: Any) -> XlaOp:
    if isinstance(literal, tuple):
        return make_tuple(builder, [constant(builder, item) for item in literal])
    # As in XLA's builder, a Python number has 64 bits whatever jax_enable_x64 says.
    array = np.array(literal, np.int64 if type(literal) is int else None, order="C")
    if array.dtype.kind in "OSUMm":
        raise TypeError(f"A constant is a number or an array, not a {type(literal).__name__}.")
    array = array.astype(array.dtype.newbyteorder("="))
    return XlaOp(array_shape(array.dtype, array.shape), _constant(array), array)


def make_tuple(builder: XlaBuilder, elements: Sequence[XlaOp]) -> XlaOp:
    items = tuple(_checked("Tuple", element) for element in elements)
    return XlaOp(Shape.tuple_shape([item._shape for item in items]), items)


def tuple_element(tuple_data: XlaOp, index: int) -> XlaOp:
    shape = _checked("GetTupleElement", tuple_data)._shape
    if not shape.is_tuple() or not 0 <= operator.index(index) < len(tuple_data._value):
        raise ValueError(f"GetTupleElement: {shape} has no element {index}.")
    return tuple_data._value[index]


def custom_call(
    builder: XlaBuilder,
    call_target_name: bytes | str,
    operands: Sequence[XlaOp],
    shape: Any,
    opaque: bytes | str = b"",
    has_side_effect: bool = False,
    schedule: Any = _ANY_TIME,
    api_version: Any = _ORIGINAL,
) -> XlaOp:
    # With no layouts, XLA's CPU backend made every array row-major.
    shapes = [builder.get_shape(operand) for operand in operands]
    return custom_call_with_layout(
        builder,
        call_target_name,
        operands,
        _row_major(shape),
        list(map(_row_major, shapes)),
        opaque,
        has_side_effect,
        schedule,
        api_version,
    )


def custom_call_with_layout(
    builder: XlaBuilder,
    call_target_name: bytes | str,
    operands: Sequence[XlaOp],
    shape_with_layout: Any,
    operand_shapes_with_layout: Sequence[Any],
    opaque: bytes | str = b"",
    has_side_effect: bool = False,
    schedule: Any = _ANY_TIME,
    api_version: Any = _ORIGINAL,
) -> XlaOp:
    return custom_call_with_aliasing(
        builder,
        call_target_name,
        operands,
        shape_with_layout,
        operand_shapes_with_layout,
        opaque,
        has_side_effect,
        api_version=api_version,
    )


def custom_call_with_aliasing(
    builder: XlaBuilder,
    call_target_name: bytes | str,
    operands: Sequence[XlaOp],
    shape_with_layout: Any,
    operand_shapes_with_layout: Sequence[Any],
    opaque: bytes | str = b"",
    has_side_effect: bool = False,
    output_operand_aliasing: Sequence[Any] = (),
    literal: Any = None,
    schedule: Any = _ANY_TIME,
    api_version: Any = _ORIGINAL,
) -> XlaOp:
    target = call_target_name.decode() if isinstance(call_target_name, bytes) else call_target_name
    declared, is_tuple = list(operand_shapes_with_layout), shape_with_layout.is_tuple()
    shapes = shape_with_layout.tuple_shapes() if is_tuple else [shape_with_layout]
    if literal is not None:
        _refuse("A custom call's literal")
    if any(shape.is_tuple() for shape in [*shapes, *map(builder.get_shape, operands)]):
        _refuse("A tuple as a custom call's operand, or inside its result,")
    if len(declared) != len(operands):
        raise ValueError(
            f"{target}: the custom call has {len(operands)} operand(s) and {len(declared)} "
            "operand shape(s). Give one shape per operand."
        )
    values = [_as_declared(builder, target, *pair) for pair in zip(operands, declared)]
    kinds = list(map(_mlir_type, shapes))
    attributes = {
        "call_target_name": ir.StringAttr.get(target),
        "backend_config": ir.StringAttr.get(opaque),
        "has_side_effect": ir.BoolAttr.get(bool(has_side_effect)),
        "api_version": ir.IntegerAttr.get(
            ir.IntegerType.get_signless(32), CustomCallApiVersion(api_version).value
        ),
        "operand_layouts": layouts_attribute(list(map(_layout, declared))),
        "result_layouts": layouts_attribute(list(map(_layout, shapes))),
        "output_operand_aliases": ir.ArrayAttr.get(
            [_alias(*pair) for pair in output_operand_aliasing]
        ),
    }
    if api_version == TYPED_FFI:
        text = opaque.decode() if isinstance(opaque, bytes) else opaque
        options = ir.DictAttr(ir.Attribute.parse(text or "{}"))
        mark_as_typed(attributes, {named.name: named.attr for named in options})
    # A tuple of one stays a tuple, since its handler expects a table of results.
    call = ir.Operation.create(
        "stablehlo.custom_call",
        results=[ir.TupleType.get_tuple(kinds)] if is_tuple else kinds,
        operands=values,
        attributes=attributes,
    )
    [whole] = targets.route(call, builder._platform).results
    if not is_tuple:
        return XlaOp(shape_with_layout, whole)
    parts = map(functools.partial(element_of, whole), range(len(kinds)))
    return make_tuple(builder, list(map(XlaOp, shapes, parts)))


class _Operations(types.ModuleType):
    def __getattr__(self, name: str) -> NoReturn:
        _refuse(f"xla_client.ops.{name}")


ops: Any = _Operations("ops", "The builder operations that compat emits as MLIR.")
vars(ops).update(
    Constant=constant,
    ConstantLiteral=constant,
    CustomCall=custom_call,
    CustomCallApiVersion=CustomCallApiVersion,
    CustomCallSchedule=CustomCallSchedule,
    CustomCallWithAliasing=custom_call_with_aliasing,
    CustomCallWithLayout=custom_call_with_layout,
    GetTupleElement=tuple_element,
    Tuple=make_tuple,
)


def array_shape(dtype: Any, sizes: Sequence[int]) -> Any:
    """Return the XLA shape of a row-major array."""
    return Shape.array_shape(np.dtype(dtype), tuple(sizes), tuple(reversed(range(len(sizes)))))


def element_of(value: Any, index: int) -> Any:
    """Emit the reading of one element of an MLIR tuple."""
    return ir.Operation.create(
        "stablehlo.get_tuple_element",
        results=[ir.TupleType(value.type).get_type(index)],
        operands=[value],
        attributes={"index": ir.IntegerAttr.get(ir.IntegerType.get_signless(32), index)},
    ).results[0]


def _checked(operation: str, operand: Any) -> XlaOp:
    if not isinstance(operand, XlaOp):
        raise TypeError(
            f"{operation} takes the builder's values, not a {type(operand).__name__}. "
            "Turn a number or an array into one with xla_client.ops.Constant(builder, value)."
        )
    return operand


def _as_declared(builder: XlaBuilder, target: str, operand: XlaOp, declared: Any) -> Any:
    shape = operand._shape
    if shape.is_token():
        return operand._value
    if not declared.is_array() or len(declared.dimensions()) != len(shape.dimensions()):
        raise ValueError(
            f"{target}: an operand of the custom call is {shape}, but is declared as {declared}. "
            "Use builder.get_shape(operand), or a shape that differs from it only in layout."
        )
    # Old rules declare a Python number as 32 bits, and XLA's builder let the handler misread it.
    if operand._literal is not None and declared.numpy_dtype() != shape.numpy_dtype():
        return constant(builder, operand._literal.astype(declared.numpy_dtype()))._value
    return operand._value


def _row_major(shape: Any) -> Any:
    if shape.is_tuple():
        return Shape.tuple_shape(list(map(_row_major, shape.tuple_shapes())))
    return shape if shape.is_token() else array_shape(shape.numpy_dtype(), shape.dimensions())


def _layout(shape: Any) -> Sequence[int]:
    if shape.is_token():
        return ()
    return shape.with_major_to_minor_layout_if_absent().layout().minor_to_major()


def _mlir_type(shape: Any) -> Any:
    if shape.is_token():
        return ir.Type.parse("!stablehlo.token")
    return tensor_type(shape.dimensions(), shape.numpy_dtype())


def _alias(output: Any, source: tuple[int, Any]) -> Any:
    # jaxlib's ShapeIndex shows its numbers only as text.
    indices = output if isinstance(output, (list, tuple)) else re.findall(r"\d+", repr(output))
    return alias_attribute(operator.index(source[0]), list(map(int, indices)))
