"""The two ``custom_call`` helpers, in their positional form and their keyword form."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...._builder.targets import route
from ...._dispatch.choices import first_found, is_missing
from ...._dispatch.lowering import ir

_own = first_found("custom_call helper", "jax._src.interpreters.mlir:custom_call")
_hlo = first_found("StableHLO", "jax._src.interpreters.mlir:hlo")
_TAKES_LAYOUTS = not is_missing(_own) and "operand_layouts" in inspect.signature(_own).parameters
_OLD_ORDER = (
    "out_types",
    "operands",
    "operand_layouts",
    "result_layouts",
    "backend_config",
    "has_side_effect",
    "api_version",
    "operand_output_aliases",
    "result_shapes",
)


def adapt_mlir_custom_call(own: Any) -> Callable[..., Any]:
    def custom_call(call_target_name: str, *args: Any, **options: Any) -> Any:
        """Emit a custom call, and return the operation."""
        return _emit(call_target_name, **_by_name(args, options, _OLD_ORDER[:2]))

    return custom_call


def adapt_helpers_custom_call(own: Any) -> Callable[..., Any]:
    def custom_call(call_target_name: str, *args: Any, **options: Any) -> Any:
        """Emit a custom call. The form with ``result_types=`` returns the operation.

        The older form, with ``out_types`` second, returns its results.
        """
        operation = _emit(call_target_name, **_by_name(args, options, _OLD_ORDER))
        return operation if "result_types" in options else operation.results

    return custom_call


def _by_name(args: Sequence[Any], options: dict[str, Any], order: Sequence[str]) -> dict[str, Any]:
    named = dict(**dict(zip(order, args)), **options)
    types = [named.pop(name) for name in ("out_types", "result_types") if name in named]
    if len(args) > len(order) or len(types) != 1 or "operands" not in named:
        raise TypeError(
            "Write custom_call(name, result_types=[...], operands=[...], ...), "
            "with every other option as a keyword."
        )
    return {**named, "result_types": types[0]}


def _emit(target: str | bytes, *, result_types: Any, operands: Any, **options: Any) -> Any:
    name = target.decode() if isinstance(target, bytes) else target
    values = [each if isinstance(each, ir.Value) else each.result for each in operands]
    if _TAKES_LAYOUTS:
        return route(_own(name, result_types=result_types, operands=values, **options))
    return _own(name, result_types, values, **_as_attributes(len(result_types), **options))


def _as_attributes(
    result_count: int,
    *,
    operand_layouts: Any = None,
    result_layouts: Any = None,
    operand_output_aliases: dict[int, int] | None = None,
    extra_attributes: dict[str, Any] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Turn the options that 0.4.13's helper lacks into the attributes that they stand for."""
    attributes = dict(extra_attributes or {})
    if operand_layouts is not None:
        shapes = options.get("result_shapes") or ()  # These become further operands.
        attributes["operand_layouts"] = _layouts([*operand_layouts, *[(0,)] * len(shapes)])
    if result_layouts is not None:
        attributes["result_layouts"] = _layouts(result_layouts)
    if operand_output_aliases:
        attributes["output_operand_aliases"] = ir.ArrayAttr.get(
            [
                _hlo.OutputOperandAlias.get([result] if result_count > 1 else [], operand, [])
                for operand, result in operand_output_aliases.items()
            ]
        )
    if isinstance(options.get("backend_config"), dict):
        attributes["mhlo.backend_config"] = ir.DictAttr.get(options.pop("backend_config"))
        options["api_version"] = 1
    return {**options, "extra_attributes": attributes}


def _layouts(orders: Sequence[Sequence[int]]) -> Any:
    arrays = [np.array(order, np.int64, ndmin=1) for order in orders]
    return ir.ArrayAttr.get(
        [ir.DenseIntElementsAttr.get(array, type=ir.IndexType.get()) for array in arrays]
    )
