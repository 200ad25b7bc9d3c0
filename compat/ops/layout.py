"""How a call's arrays make up the parameters of a CPU kernel."""

from __future__ import annotations

import dataclasses
import keyword
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

import jax
import numpy as np

from .call import Call
from .results import Spec, resolve_results
from .structure import flat


class Group(NamedTuple):
    fields: tuple[str, ...] | None  # None for a plain tuple.
    items: tuple[Any, ...]


# An array by its place among the inputs, the outputs and the scratch; None; or a tuple of those.
Parameter = Union[int, None, Group]


class Layout(NamedTuple):
    aliases: tuple[tuple[int, int], ...] = ()
    parameters: tuple[Parameter, ...] | None = None  # None if each is the next array.
    scratch: tuple[Spec, ...] = ()

    def to_json(self) -> list[Any]:
        scratch = [[spec.dtype.name, len(spec.shape)] for spec in self.scratch]
        return [self.aliases, self.parameters, scratch]

    @classmethod
    def from_json(cls, record: list[Any]) -> Layout:
        def read(item: Any) -> Parameter:
            if not isinstance(item, list):
                return item
            return Group(None if item[0] is None else tuple(item[0]), tuple(map(read, item[1])))

        aliases, parameters, scratch = record
        return cls(
            tuple(map(tuple, aliases)),
            None if parameters is None else tuple(map(read, parameters)),
            tuple(Spec((0,) * rank, np.dtype(dtype)) for dtype, rank in scratch),
        )


def layout_of(name: str, inputs: Sequence[Spec], call: Call, scratch: Any) -> Layout:
    """``scratch`` is the op's, and gets the shapes that the kernel will see."""
    sides = [(call.structure, len(inputs)), (call.results.structure, len(call.results.specs))]
    specs: tuple[Spec, ...] = ()
    if scratch is not None:
        structs = [jax.ShapeDtypeStruct(*spec) for spec in inputs]
        if call.structure and call.structure.keys:
            structs = jax.eval_shape(call.structure.with_keys, structs)
        found = resolve_results(
            name, scratch, call.like_arguments(structs), call.static.values, True
        )
        if not found.is_empty:
            specs = tuple(Spec(shape, widened(dtype)) for shape, dtype in found.specs)
        sides.append((found.structure, len(specs)))
    parameters: list[Parameter] = []
    first = 0
    for side, (structure, count) in enumerate(sides):
        values = (structure or flat(count)).rebuild(range(first, first + count))
        parameters += [_parameter(name, value) for value in values if not (side and value is None)]
        first += count
    return Layout(
        call.aliases, None if parameters == list(range(first)) else tuple(parameters), specs
    )


def widened(dtype: Any) -> Any:
    """Return the dtype that a kernel sees: numba has no half precision."""
    return np.dtype(np.float32) if dtype.itemsize == 2 and dtype.kind not in "iu" else dtype


def _parameter(name: str, value: Any) -> Parameter:
    if value is None or type(value) is int:
        return value
    fields = getattr(value, "_fields", None)
    if isinstance(value, dict):
        fields, value = tuple(value), list(value.values())
    elif dataclasses.is_dataclass(value):
        paths, _ = jax.tree_util.tree_flatten_with_path(value, lambda node: node is not value)
        names = tuple(getattr(path[0], "name", "") for path, _ in paths)
        # One that was registered without the names of its children is a plain tuple.
        fields, value = names if all(names) else None, [child for _, child in paths]
    elif not isinstance(value, (list, tuple)):
        raise TypeError(
            f"{name}: a kernel cannot take a {type(value).__name__}. "
            "Pass its arrays, alone or in a tuple, list, dict or dataclass."
        )
    for field in fields or ():
        is_name = isinstance(field, str) and field.isidentifier() and not keyword.iskeyword(field)
        if not is_name or field.startswith("_"):
            raise TypeError(
                f"{name}: the key {field!r} cannot be an attribute in the kernel. "
                "Use keys that are names and start with a letter, or pass a tuple."
            )
    return Group(fields or None, tuple(_parameter(name, item) for item in value))
