"""Matching a call to the kernel's parameters. One signature needs one handler."""

from __future__ import annotations

import collections
import functools
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numba
import numpy as np
from numba import types

from ..call import Call
from ..layout import Layout, Parameter
from ..results import Spec
from .definition import KernelDefinition, KernelForm

_DTYPE_NAMES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128"
)
_DTYPES = frozenset(map(np.dtype, _DTYPE_NAMES.split()))
_Parameter = inspect.Parameter


@dataclass(frozen=True)
class Signature:
    """Everything that a handler is compiled for, apart from the kernel."""

    op_name: str
    inputs: tuple[Any, ...]  # numba types, as are the next two.
    outputs: tuple[Any, ...]
    static: tuple[Any, ...]
    aliases: tuple[tuple[int, int], ...]
    zero_outputs: bool
    star_index: int | None  # Where the kernel's *args begin.
    form: KernelForm = KernelForm.NAMED
    for_builder: bool = False
    scratch: tuple[Any, ...] = ()
    parameters: tuple[Parameter, ...] | None = None

    @property
    def arrays(self) -> tuple[Any, ...]:
        return self.inputs + self.outputs

    @property
    def argument_types(self) -> tuple[Any, ...]:
        if self.form.is_grouped:
            groups = self.grouped(self.inputs, self.outputs, self.static)
            return tuple(types.Tuple(group) if is_tuple else group[0] for group, is_tuple in groups)
        given = self.assemble(self.arrays + self.scratch, types.none, lambda kind, _: kind)
        if self.star_index is None:
            return (*given, *self.static)
        return (*given[: self.star_index], types.StarArgTuple.from_types(given[self.star_index :]))

    def assemble(self, arrays: Sequence[Any], none: Any, make: Any) -> list[Any]:
        """Return the kernel's leading arguments. ``make(numba type, items)`` gives a tuple."""
        kinds = self.arrays + self.scratch

        def build(parameter: Parameter) -> tuple[Any, Any]:
            if parameter is None:
                return types.none, none
            if isinstance(parameter, int):
                return kinds[parameter], arrays[parameter]
            pairs = list(map(build, parameter.items))
            named = parameter.fields and _named_tuple(parameter.fields)
            kind = types.BaseTuple.from_types([kind for kind, _ in pairs], named)
            return kind, make(kind, [value for _, value in pairs])

        return (
            [build(each)[1] for each in self.parameters or ()]
            if self.parameters is not None
            else list(arrays)
        )

    def grouped(
        self, inputs: Sequence[Any], outputs: Sequence[Any], static: Sequence[Any]
    ) -> list[tuple[list[Any], bool]]:
        """Return the members of a grouped kernel's two arguments, and whether each is a tuple."""
        given = [*inputs, *static]
        return [(list(outputs), self.form is KernelForm.OUTPUT_TUPLE), (given, len(given) != 1)]

    def describe(self) -> str:
        """Return text that is the same in every process, and differs between signatures."""
        groups = [list(map(_describe, group)) for group in (self.inputs, self.outputs, self.static)]
        # Exported programs hold names that were made with no form.
        form = () if self.form is KernelForm.NAMED else (self.form.name, self.for_builder)
        rich = (self.parameters, list(map(str, self.scratch)))
        more = rich if rich != (None, []) else ()
        return repr((self.op_name, groups, self.aliases, self.zero_outputs, *form, *more))


@functools.cache
def _named_tuple(fields: tuple[str, ...]) -> type:
    # numba tells the types of tuples apart by their classes' names.
    return collections.namedtuple("_".join(["Tree", *(f"{len(f)}{f}" for f in fields)]), fields)


def _describe(numba_type: Any) -> str:
    if isinstance(numba_type, types.Omitted):
        return "default"  # Its value is part of the kernel's content.
    if isinstance(numba_type, types.BaseTuple):
        return repr((getattr(numba_type, "fields", None), list(map(_describe, numba_type))))
    return str(numba_type)


def read_signature(
    op: KernelDefinition, function: Any, inputs: Sequence[Spec], call: Call, layout: Layout
) -> tuple[Signature, list[Any]]:
    """Return the call's signature, and the static values that the kernel gets as data."""
    outputs, static = call.results.specs, call.static.values
    parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    if op.form.is_grouped:
        _check_grouped(op.name, parameters)
        star_index = None
        data = {name: _as_operand(op.name, name, value) for name, value in static.items()}
        static_types = tuple(map(numba.typeof, data.values()))
    else:
        static = static if op.form is KernelForm.NAMED else {}
        counts = _counts(layout, len(inputs), len(outputs))
        star_index, trailing = _match_parameters(op.name, parameters, counts, static)
        names = [p.name for p in trailing if p.name in static]
        data = {name: _as_data(op.name, name, static[name]) for name in names}
        static_types = tuple(
            numba.typeof(data[p.name]) if p.name in data else types.Omitted(p.default)
            for p in trailing
        )
    signature = Signature(
        op.name,
        inputs=tuple(
            _array_type(op.name, f"input {i}", spec, readonly=i not in dict(layout.aliases))
            for i, spec in enumerate(inputs)
        ),
        outputs=tuple(
            _array_type(op.name, f"output {i}", spec, readonly=False)
            for i, spec in enumerate(outputs)
        ),
        static=static_types,
        aliases=layout.aliases,
        zero_outputs=op.zero_outputs,
        star_index=star_index,
        form=op.form,
        for_builder=op.for_builder,
        scratch=tuple(
            _array_type(op.name, f"scratch array {i}", spec, readonly=False)
            for i, spec in enumerate(layout.scratch)
        ),
        parameters=layout.parameters,
    )
    return signature, list(data.values())


def _counts(layout: Layout, inputs: int, outputs: int) -> tuple[int, str]:
    """Return how many parameters come before the static ones, and that in words."""
    if layout.parameters is not None:
        return len(layout.parameters), f"{len(layout.parameters)} input(s), output(s) and scratch"
    scratch = f", {len(layout.scratch)} scratch array(s)" if layout.scratch else ""
    return inputs + outputs + len(
        layout.scratch
    ), f"{inputs} input(s), {outputs} output(s){scratch}"


def _check_grouped(op_name: str, parameters: list[_Parameter]) -> None:
    if len(parameters) != 2 or any(p.kind > p.POSITIONAL_OR_KEYWORD for p in parameters):
        raise TypeError(
            f"{op_name}: the kernel takes ({', '.join(map(_show, parameters))}), where "
            "(outs, ins) is needed. Unpack the inputs and the keywords from ins."
        )


def _as_operand(op_name: str, keyword: str, value: Any) -> np.ndarray:
    """Return a keyword as the array that a grouped kernel finds among its inputs."""
    array = _as_array(list(value) if isinstance(value, tuple) else value)
    is_known = isinstance(value, (int, float, list, tuple))
    if not is_known or array is None or array.dtype not in _DTYPES:
        raise TypeError(
            f"{op_name}: keyword {keyword!r} reaches the kernel, so it must be an int, a float, or "
            f"a list or tuple of numbers, which this {type(value).__name__} is not. "
            "Pass an array as a positional input."
        )
    narrow = array.astype(jax.dtypes.canonicalize_dtype(array.dtype))
    if array.dtype.kind in "iu" and (narrow != array).any():
        raise ValueError(
            f"{op_name}: keyword {keyword!r} does not fit in {narrow.dtype}. "
            "Set jax_enable_x64, or pass it as a float."
        )
    narrow.flags.writeable = False
    return narrow


def _match_parameters(
    op_name: str, parameters: list[_Parameter], counts: tuple[int, str], static: dict[str, Any]
) -> tuple[int | None, list[_Parameter]]:
    """Return where ``*args`` is, if anywhere, and the parameters after the arrays."""
    kinds = [p.kind for p in parameters]
    has_star = _Parameter.VAR_POSITIONAL in kinds
    if _Parameter.VAR_KEYWORD in kinds or (has_star and _Parameter.KEYWORD_ONLY in kinds):
        raise TypeError(
            f"{op_name}: numba cannot compile a kernel with **keywords, or with keywords after "
            "*args. Name each array, then the static keywords that the kernel uses."
        )
    count, given = counts
    leading, trailing = (
        (parameters[:-1], []) if has_star else (parameters[:count], parameters[count:])
    )
    fits = len(leading) <= count if has_star else len(leading) == count
    fits &= not any(
        p.name in static or p.default is not p.empty or p.kind is p.KEYWORD_ONLY for p in leading
    )
    unfilled = [p.name for p in trailing if p.name not in static and p.default is p.empty]
    if unfilled or not fits:
        raise TypeError(
            f"{op_name}: called with {given} and static keywords "
            f"{list(static)}, but the kernel takes ({', '.join(map(_show, parameters))})"
            + (f", so {', '.join(unfilled)} would get no value" if unfilled else "")
            + ". A kernel takes the inputs, then the outputs, then its static keywords; "
            "call the op with the inputs and those keywords."
        )
    return (len(leading) if has_star else None), trailing


def _show(parameter: _Parameter) -> str:
    return str(parameter.replace(annotation=parameter.empty))


def _array_type(op_name: str, role: str, spec: Spec, *, readonly: bool) -> Any:
    if not isinstance(spec.dtype, np.dtype) or spec.dtype not in _DTYPES:
        raise TypeError(
            f"{op_name}: {role} has dtype {spec.dtype}, which numba lacks. Cast it with .astype "
            f"to one of: {_DTYPE_NAMES}."
        )
    return types.Array(numba.from_dtype(spec.dtype), len(spec.shape), "C", readonly=readonly)


def _as_data(op_name: str, keyword: str, value: Any) -> Any:
    """Return a static value as None, a NumPy scalar, a read-only array or a tuple of those."""
    if value is None:
        return None
    if isinstance(value, tuple):
        items = [_as_data(op_name, keyword, item) for item in value]
        return getattr(type(value), "_make", tuple)(items)
    array = _as_array(value)
    if array is None or array.dtype not in _DTYPES:
        got = f"dtype {value.dtype}" if hasattr(value, "dtype") else f"this {type(value).__name__}"
        raise TypeError(
            f"{op_name}: the kernel names the static keyword {keyword!r}, but cannot take {got} as "
            "data. It takes numbers of up to 64 bits, tuples, lists and arrays of them, and None. "
            "Specialise the kernel on anything else with cpu_kernel_generator."
        )
    if not isinstance(value, (list, np.ndarray, jax.Array)):
        return array[()]
    array.flags.writeable = False
    return array


def _as_array(value: Any) -> np.ndarray | None:
    numeric = (int, float, complex, list, np.generic, np.ndarray, jax.Array)
    if not isinstance(value, numeric) or np.ma.isMaskedArray(value):
        return None
    if isinstance(value, int) and not isinstance(value, bool) and -(2**63) <= value < 2**63:
        return np.array(value, np.int64)  # NumPy 1 would choose 32 bits on Windows.
    try:
        array = np.asarray(value)
        if isinstance(value, list) and array.dtype.kind == "f" and array.size:
            # NumPy rounds a list of integers to floats when one of them needs a uint64.
            items = np.array(value, object).ravel()
            if all(isinstance(item, (int, np.integer)) for item in items):
                return np.array(value, np.uint64) if min(items) >= 0 else None
    except (TypeError, ValueError):
        return None
    return np.array(array, dtype=array.dtype.newbyteorder("="), order="C")
