"""Lowering a builder-style rule, with XLA's builder where jaxlib has one and else with ours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._dispatch.choices import first_found, optional
from .._dispatch.lowering import ir, target_platforms
from . import targets
from . import xla_builder as own

_xla_ops = optional("XLA builder", "jaxlib.xla_client:ops", until=(0, 6, 0))
ops = own.ops if _xla_ops is None else _xla_ops
XlaOp: Any = own.XlaOp
if _xla_ops is not None:
    XlaOp = first_found("XLA builder's values", "jaxlib.xla_client:XlaOp")
    _XlaBuilder = first_found("XLA builder's class", "jaxlib.xla_client:XlaBuilder")
    _to_mlir = first_found(
        "XLA computations as MLIR", "jaxlib.xla_client:_xla.mlir.xla_computation_to_mlir_module"
    )
    _merge_modules = first_found("merging of modules", "jax.interpreters.mlir:merge_mlir_modules")

Rule = Callable[..., Any]


def lower_old_rule(
    name: str,
    rule: Rule,
    context: Any,
    operands: Sequence[Any],
    keywords: Mapping[str, Any],
    *,
    is_tuple: bool,
) -> list[Any]:
    """Lower ``rule(builder, *operands, **keywords)``, which returns one value or an XLA tuple."""

    def listed(builder: Any, *values: Any) -> list[Any]:
        result = rule(builder, *values, **keywords)
        if not (is_tuple and isinstance(result, XlaOp) and builder.get_shape(result).is_tuple()):
            return [result]
        count = len(builder.get_shape(result).tuple_shapes())
        return [ops.GetTupleElement(result, index) for index in range(count)]

    return lower_rule(name, listed, context, operands)


def lower_rule(name: str, rule: Rule, context: Any, operands: Sequence[Any]) -> list[Any]:
    """Lower ``rule(builder, *operands)``, which returns a list with one value per output."""
    shapes, wanted = (
        [_shape_of(name, aval) for aval in avals] for avals in (context.avals_in, context.avals_out)
    )

    def checked(builder: Any, *values: Any) -> list[Any]:
        results = list(rule(builder, *values))
        got = [
            _describe(builder.get_shape(r)) if isinstance(r, XlaOp) else f"a {type(r).__name__}"
            for r in results
        ]
        if got != list(map(_describe, wanted)):
            raise TypeError(
                f"{name}: the translation rule returned {', '.join(got) or 'nothing'}, where the "
                f"output shapes give {', '.join(map(_describe, wanted))}. Return one of the "
                "builder's values, which for several results is a tuple, as from ops.Tuple."
            )
        return results

    platforms = target_platforms(context)
    platform = platforms[0] if len(platforms) == 1 else None
    if _xla_ops is None:
        return own.run_rule(checked, platform, shapes, operands)
    return _run_on_xla_builder(checked, platform, shapes, operands, context.module_context.module)


def _run_on_xla_builder(
    rule: Rule, platform: str | None, shapes: Sequence[Any], operands: Sequence[Any], module: Any
) -> list[Any]:
    builder = _XlaBuilder("translation")
    results = rule(builder, *(ops.Parameter(builder, i, shape) for i, shape in enumerate(shapes)))
    translated = ir.Module.parse(_to_mlir(builder.build(ops.Tuple(builder, results))))
    _route_calls(translated.operation, platform)
    main = ir.SymbolTable(translated.operation)["main"]
    kinds = ir.FunctionType(ir.TypeAttr(main.attributes["function_type"]).value).results
    callee = ir.FlatSymbolRefAttr.get(_merge_modules(module, "translation", translated))
    values = ir.Operation.create(
        "func.call", results=kinds, operands=list(operands), attributes={"callee": callee}
    ).results
    # Later releases flatten the tuple as they convert it.
    if not str(kinds[0]).startswith("tuple<"):
        return list(values)
    return [own.element_of(values[0], index) for index in range(len(results))]


def _route_calls(operation: Any, platform: str | None) -> None:
    if operation.name.endswith("hlo.custom_call"):
        targets.route(operation, platform)
    for region in operation.regions:
        for block in region.blocks:
            for inner in block.operations:
                _route_calls(inner.operation, platform)


def _shape_of(name: str, aval: Any) -> Any:
    if type(aval).__name__ == "AbstractToken":
        return own.Shape.token_shape()
    if not all(isinstance(size, int) for size in aval.shape):
        raise NotImplementedError(
            f"{name}: a builder-style rule cannot be lowered for symbolic shapes. "
            "Export it for concrete shapes."
        )
    # A random key is lowered as the integers that it holds.
    physical = _physical_aval(aval)
    return own.array_shape(physical.dtype, physical.shape)


_physical_aval = first_found("physical abstract values", "jax._src.core:physical_aval")


def _describe(shape: Any) -> str:
    if shape.is_tuple():
        return f"({', '.join(map(_describe, shape.tuple_shapes()))})"
    if shape.is_token():
        return "token"
    return f"{shape.numpy_dtype()}[{','.join(map(str, shape.dimensions()))}]"
