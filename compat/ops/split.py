"""The `split` notation: along which axes an op can run on each device's shard."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .call import Call
from .options import run_generator
from .structure import Structure

_WHOLE, _LEADING = "_", "..."
_ADVICE = (
    'Name the axes of each input and output, as in "i j, j -> i". '
    'Write _ for an axis that must stay whole, and start with "..." for any leading axes.'
)


class Factors(NamedTuple):
    """For each axis of each array, a number shared by the axes that split together, or None."""

    inputs: list[list[int | None]]
    outputs: list[list[int | None]]

    def sources(self) -> list[list[list[tuple[int, int]]]]:
        """For each axis of each output, the (input, axis) pairs of the same factor."""
        places = [(f, (i, axis)) for i, fs in enumerate(self.inputs) for axis, f in enumerate(fs)]
        return [
            [[place for f, place in places if f == factor and f is not None] for factor in factors]
            for factors in self.outputs
        ]


class Split:
    """The text of a rule, or a function of the static keywords that returns it."""

    def __init__(self, op_name: str, rule: Any) -> None:
        self._name = op_name
        self._rule = rule if callable(rule) else _Rule(op_name, rule)

    def factors(self, inputs: Sequence[Any], call: Call) -> Factors:
        rule = self._rule
        if callable(rule):
            rule = _Rule(self._name, run_generator(self._name, "split", rule, call.static.values))
        return rule.factors(inputs, call)


class _Rule:
    def __init__(self, op_name: str, text: Any) -> None:
        self._label = f"{op_name}: split is {text!r}"
        if not isinstance(text, str):
            raise TypeError(f"{self._label}. {_ADVICE}")
        sides = [[array.split() for array in side.split(",")] for side in text.split("->")]
        if len(sides) != 2 or not all(map(_is_valid, [*sides[0], *sides[1]])):
            raise ValueError(f"{self._label}. {_ADVICE}")
        self._inputs, self._outputs = sides

    def factors(self, inputs: Sequence[Any], call: Call) -> Factors:
        """An axis can split if an input and every output have it. So can the axes of `vmap`."""
        specs = [*call.row_specs(inputs), *call.results.specs]
        of_inputs = _for_each_array(self._inputs, call.structure)
        of_outputs = _for_each_array(self._outputs, call.results.structure)
        if (len(of_inputs), len(of_outputs)) != (len(inputs), len(call.results.specs)):
            raise ValueError(
                f"{self._label}, but the call has {len(inputs)} input(s) and "
                f"{len(call.results.specs)} output(s). {_ADVICE}"
            )
        arrays = list(map(self._expand, [*of_inputs, *of_outputs], specs))
        sizes: dict[str, Any] = {}
        for names, spec in zip(arrays, specs):
            for name, size in zip(names, spec.shape):
                if name != _WHOLE and sizes.setdefault(name, size) != size:
                    raise ValueError(
                        f"{self._label}, but axis {name} has the sizes {sizes[name]} and {size}. "
                        "Axes of one name have one size; write _ for an axis that stays whole."
                    )
        named_inputs, named_outputs = arrays[: len(inputs)], arrays[len(inputs) :]
        free = [
            name
            for name in sizes
            if any(name in names for names in named_inputs)
            and all(name in names for names in named_outputs)
        ]
        numbered = [[free.index(n) if n in free else None for n in names] for names in arrays]
        return _with_batch(Factors(numbered[: len(inputs)], numbered[len(inputs) :]), call)

    def _expand(self, names: list[str], spec: Any) -> list[str]:
        extra = len(spec.shape) - len(names) + 1
        if names[:1] == [_LEADING] and extra >= 0:
            # Counted from the right, as in broadcasting.
            return [f"{_LEADING}{-i}" for i in range(extra, 0, -1)] + names[1:]
        if len(names) != len(spec.shape):
            raise ValueError(
                f"{self._label}, but {' '.join(names)!r} does not fit {spec}. {_ADVICE}"
            )
        return names


def _for_each_array(entries: list[list[str]], structure: Structure | None) -> list[list[str]]:
    """An entry stands for a whole pytree if there is one for each value, and else for one leaf."""
    if structure is None:
        return entries
    if len(entries) == len(structure.trees):
        entries = [entry for entry, place in zip(entries, structure.places) for _ in place]
    keys = dict(structure.keys)  # Their data has one more axis.
    return [[*entry, _WHOLE] if index in keys else entry for index, entry in enumerate(entries)]


def _is_valid(names: list[str]) -> bool:
    named = [name for name in names[names[:1] == [_LEADING] :] if name != _WHOLE]
    return len(set(named)) == len(named) and all(re.fullmatch(r"[A-Za-z]\w*", n) for n in named)


def factors_by_shape(inputs: Sequence[Any], call: Call) -> Factors:
    """Pair each output with the inputs of its shape, so that it can have their type in a scan.

    These factors only say where results are placed. They are not safe to split.
    """
    numbers: dict[Any, int] = {}
    specs = [*call.row_specs(inputs), *call.results.specs]
    numbered: list[list[int | None]] = [
        [numbers.setdefault((spec.shape, axis), len(numbers)) for axis in range(len(spec.shape))]
        for spec in specs
    ]
    return _with_batch(Factors(numbered[: len(inputs)], numbered[len(inputs) :]), call)


def _with_batch(rows: Factors, call: Call) -> Factors:
    first = sum(map(len, rows.inputs + rows.outputs))
    levels = list(enumerate(call.batch, first))
    return Factors(
        [[*(n for n, level in levels if level.mapped[i]), *fs] for i, fs in enumerate(rows.inputs)],
        [[*(n for n, _ in levels), *fs] for fs in rows.outputs],
    )
