"""A call to a foreign function, for releases whose ffi_call is absent or lacks an option."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...._dispatch.choices import first_found
from ...._dispatch.lowering import TYPED_FFI, register_lowering
from ...._dispatch.mesh_types import register_replication_rules
from ...._dispatch.primitives import Primitive, ShapedArray, batching_rules, typeof
from ... import vmap_methods
from ...keywords import Function
from .handlers import lowering_rule, major_to_minor, require_typed_ffi

_apply_primitive = first_found("eager primitives", "jax._src.dispatch:apply_primitive")
_Effect = first_found("effects", "jax._src.effects:Effect")
_Token = first_found("token type", "jax._src.core:AbstractToken")


class _ForeignEffect(_Effect):  # type: ignore[misc,valid-type]
    """Keeps a call whose results nothing uses."""


_EFFECT = _ForeignEffect()
for _set in ("lowerable_effects", "control_flow_allowed_effects"):
    first_found(_set.replace("_", " "), f"jax._src.effects:{_set}").add_type(_ForeignEffect)


@dataclasses.dataclass(frozen=True)
class _Call:
    target: str
    results: tuple[Any, ...]
    method: str
    has_side_effect: bool
    input_layouts: tuple[tuple[int, ...], ...]  # Major to minor.
    output_layouts: tuple[tuple[int, ...], ...]
    aliases: tuple[tuple[int, int], ...]
    api_version: int
    config: str | None
    attributes: Mapping[str, Any] = dataclasses.field(compare=False)
    attribute_contents: Any = dataclasses.field(repr=False)


def foreign_function(
    target: str,
    result_shape_dtypes: Any,
    method: str,
    *,
    has_side_effect: bool,
    input_layouts: Sequence[Any] | None,
    output_layouts: Any,
    input_output_aliases: Mapping[int, int] | None,
    custom_call_api_version: int,
    legacy_backend_config: str | None,
) -> Function:
    is_single = not isinstance(result_shape_dtypes, Sequence)
    specs = [result_shape_dtypes] if is_single else result_shape_dtypes
    results = tuple(x if isinstance(x, _Token) else ShapedArray(x.shape, x.dtype) for x in specs)
    outputs = _layouts("output", [output_layouts] if is_single else output_layouts, results)
    aliases = tuple(sorted((input_output_aliases or {}).items()))
    if custom_call_api_version >= TYPED_FFI and legacy_backend_config is not None:
        raise ValueError("ffi_call: legacy_backend_config needs custom_call_api_version < 4.")

    def function(*operands: Any, **attributes: Any) -> Any:
        if custom_call_api_version >= TYPED_FFI:
            require_typed_ffi("ffi_call", "custom_call_api_version=1 or 2")
        avals = [typeof(operand) for operand in operands]
        inputs = _layouts("input", input_layouts, avals)
        _check_aliases(aliases, list(zip(avals, inputs)), list(zip(results, outputs)))
        call = _Call(
            *(target, results, method, has_side_effect, inputs, outputs, aliases),
            *(custom_call_api_version, legacy_backend_config, attributes, _contents(attributes)),
        )
        values = _primitive.bind(*operands, call=call)
        return values[0] if is_single else values

    return function


def _layouts(side: str, given: Any, avals: Sequence[Any]) -> tuple[tuple[int, ...], ...]:
    layouts = [None] * len(avals) if given is None else given
    if len(layouts) != len(avals):
        raise ValueError(f"ffi_call has {len(avals)} {side}s, but {len(layouts)} {side} layouts.")
    return tuple(map(major_to_minor, layouts, avals))


def _check_aliases(aliases: Any, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
    def storage(aval: Any, layout: Any) -> Any:
        return getattr(aval, "shape", None), getattr(aval, "dtype", None), layout

    for i, o in aliases:
        in_range = 0 <= i < len(inputs) and 0 <= o < len(outputs)
        if not in_range or storage(*inputs[i]) != storage(*outputs[o]):
            raise ValueError(
                f"ffi_call: input_output_aliases has {i}: {o}, which must name an input and an "
                "output of one shape, dtype and layout."
            )


def _contents(value: Any) -> Any:
    """A key by which 1, 1.0 and True differ, as the attributes made from them do."""
    if isinstance(value, Mapping):
        return tuple((key, _contents(value[key])) for key in sorted(value))
    if isinstance(value, (list, tuple)):
        return tuple(map(_contents, value))
    if isinstance(value, (np.ndarray, np.generic, float)):
        array = np.asarray(value)
        return type(value), array.dtype, array.shape, array.tobytes()
    return type(value), value


def _result_types(*_: Any, call: _Call) -> Any:
    return list(call.results), {_EFFECT} if call.has_side_effect else set()


def _lower(context: Any, *operands: Any, call: _Call) -> Any:
    return lowering_rule(
        call.target,
        operand_layouts=[layout[::-1] for layout in call.input_layouts],
        result_layouts=[layout[::-1] for layout in call.output_layouts],
        backend_config=call.config,
        api_version=call.api_version,
        has_side_effect=call.has_side_effect,
        operand_output_aliases=dict(call.aliases) or None,
    )(context, *operands, **call.attributes)


def _batch(operands: Sequence[Any], dims: vmap_methods.Dims, *, call: _Call) -> Any:
    if call.method in vmap_methods.LOOPS:
        outputs = vmap_methods.loop(functools.partial(_primitive.bind, call=call), operands, dims)
        return outputs, [0] * len(outputs)

    def behind_batch(layout: tuple[int, ...]) -> tuple[int, ...]:
        return (0, *(axis + 1 for axis in layout))

    size, operands = vmap_methods.batch_first(call.method, operands, dims)
    batched = dataclasses.replace(
        call,
        results=tuple(ShapedArray((size, *x.shape), x.dtype) for x in call.results),
        input_layouts=tuple(
            behind_batch(layout) if operand.ndim > len(layout) else layout
            for operand, layout in zip(operands, call.input_layouts)
        ),
        output_layouts=tuple(map(behind_batch, call.output_layouts)),
    )
    return _primitive.bind(*operands, call=batched), [0] * len(call.results)


_primitive = Primitive("ffi_call")
_primitive.multiple_results = True
_primitive.def_impl(functools.partial(_apply_primitive, _primitive))
_primitive.def_effectful_abstract_eval(_result_types)
register_lowering(_primitive, _lower)
batching_rules[_primitive] = _batch
register_replication_rules(_primitive, lambda call: len(call.results))
