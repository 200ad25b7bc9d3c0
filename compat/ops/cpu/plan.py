"""The plan: a constant operand that tells a handler the shapes, static values and batch.

Because these are data, one handler serves all of them. The plan is a row of int64 words:

    header    the number of rows in the batch, and the word at which the levels start
    shapes    each input's and each output's sizes, for one row
    static    each number, padded to whole words; each array as its sizes, then its cells
    scratch   each work array's sizes
    levels    innermost first: its size, then each input's and each output's stride in bytes

A call outside `vmap` is a batch of one level with one row.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numba import types

from ..._dispatch.native import WORD
from ..call import Level
from ..results import Spec
from .numba_internals import cgutils, populate_array

_WORD_BYTES = 8
_HEADER_WORDS = 2


def write_plan(
    inputs: Sequence[Spec],
    outputs: Sequence[Spec],
    static: Sequence[Any],
    batch: Sequence[Level],
    scratch: Sequence[Spec] = (),
) -> np.ndarray:
    arrays = [*inputs, *outputs]
    body = [_words([size for spec in arrays for size in spec.shape])]
    body += [part for value in static for part in _static_words(value)]
    body.append(_words([size for spec in scratch for size in spec.shape]))
    levels_start = _HEADER_WORDS + sum(map(len, body))

    strides = [math.prod(spec.shape) * spec.dtype.itemsize for spec in arrays]
    for level in reversed(_merged(batch) or [Level(1, (True,) * len(inputs))]):
        mapped = [*level.mapped, *[True] * len(outputs)]
        body.append(_words([level.size, *(s if m else 0 for s, m in zip(strides, mapped))]))
        strides = [s * level.size if m else s for s, m in zip(strides, mapped)]
    rows = math.prod(level.size for level in batch)
    return np.concatenate([_words([rows, levels_start]), *body])


def _merged(batch: Sequence[Level]) -> list[Level]:
    """Neighbouring levels that map the same inputs are one, with a longer inner loop."""
    groups = itertools.groupby(batch, lambda level: level.mapped)
    return [Level(math.prod(level.size for level in levels), mapped) for mapped, levels in groups]


def _words(numbers: Sequence[int]) -> np.ndarray:
    return np.array(numbers, np.int64)


def _static_words(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, tuple):
        for item in value:
            yield from _static_words(item)
    elif value is not None:
        yield _words(value.shape)
        cells = value.tobytes()
        yield np.frombuffer(cells + bytes(-len(cells) % _WORD_BYTES), np.int64)


class PlanReader:
    """Emits the LLVM code that reads a plan. Shapes and static values are read in order."""

    def __init__(self, context: Any, builder: Any, plan: Any) -> None:
        self._context = context
        self._builder = builder
        self._plan = builder.bitcast(plan, WORD.as_pointer())
        self._cursor = builder.gep(self._plan, [WORD(_HEADER_WORDS)])

    def rows(self) -> Any:
        return self._word(WORD(0))

    def level(self, index: Any, array_count: int) -> tuple[Any, list[Any]]:
        """Return a level's size and strides."""
        builder = self._builder
        start = builder.add(self._word(WORD(1)), builder.mul(index, WORD(array_count + 1)))
        size, *strides = (self._word(builder.add(start, WORD(i))) for i in range(array_count + 1))
        return size, strides

    def next_shape(self, array_type: Any) -> list[Any]:
        return [self._builder.load(self._take(WORD(1))) for _ in range(array_type.ndim)]

    def next_static(self, numba_type: Any) -> Any:
        context, builder = self._context, self._builder
        if isinstance(numba_type, (types.Omitted, types.NoneType)):
            return context.get_constant_null(numba_type)
        if isinstance(numba_type, types.BaseTuple):
            items = [self.next_static(item) for item in numba_type]
            return context.make_tuple(builder, numba_type, items)
        if isinstance(numba_type, types.Array):
            shape = self.next_shape(numba_type)
            cells = self._take_bytes(self.byte_count(numba_type, shape))
            return self.view(numba_type, cells, shape)
        cell = self._take_bytes(WORD(self._itemsize(numba_type)))
        pointer = builder.bitcast(cell, context.get_data_type(numba_type).as_pointer())
        return context.unpack_value(builder, numba_type, pointer)

    def byte_count(self, array_type: Any, shape: Sequence[Any]) -> Any:
        return self._extents(array_type, shape)[0]

    def view(self, array_type: Any, data: Any, shape: Sequence[Any]) -> Any:
        """Return a numba array over memory that XLA owns."""
        array = self._context.make_array(array_type)(self._context, self._builder)
        *extents, itemsize = self._extents(array_type, shape)
        populate_array(
            array,
            data=self._builder.bitcast(data, array.data.type),
            shape=cgutils.pack_array(self._builder, shape, WORD),
            strides=cgutils.pack_array(self._builder, [*extents, itemsize][1:], WORD),
            itemsize=itemsize,
            meminfo=None,
        )
        return array._getvalue()

    def _extents(self, array_type: Any, shape: Sequence[Any]) -> list[Any]:
        """Return the array's size in bytes, followed by its strides."""
        extents = [WORD(self._itemsize(array_type.dtype))]
        for size in reversed(shape):
            extents.insert(0, self._builder.mul(extents[0], size))
        return extents

    def _itemsize(self, number_type: Any) -> int:
        return self._context.get_abi_sizeof(self._context.get_data_type(number_type))

    def _word(self, index: Any) -> Any:
        return self._builder.load(self._builder.gep(self._plan, [index]))

    def _take(self, words: Any) -> Any:
        taken, self._cursor = self._cursor, self._builder.gep(self._cursor, [words])
        return taken

    def _take_bytes(self, count: Any) -> Any:
        padded = self._builder.add(count, WORD(_WORD_BYTES - 1))
        return self._take(self._builder.udiv(padded, WORD(_WORD_BYTES)))
