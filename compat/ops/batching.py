"""The batching rule of an op's primitive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from .call import Call, Level
from .results import Spec, spec_of
from .tangents import Rule


class Batching:
    def __init__(self, name: str, bind: Callable[..., list[Any]], broadcast: bool) -> None:
        self._name = name
        self._bind = bind
        self._broadcast = broadcast
        self.rule: Rule | None = None  # It may return NotImplemented, for the loop.

    def batch(
        self, inputs: Sequence[Any], axes: Sequence[int | None], *, call: Call
    ) -> tuple[list[Any], list[int | None]]:
        size = next(x.shape[axis] for x, axis in zip(inputs, axes) if axis is not None)
        if self.rule is not None and not (call.batch or call.results.is_empty):
            pair = self.rule(call.arguments(inputs), call.like_arguments(axes), **call.keywords)
            if pair is not NotImplemented:
                return self._checked(pair, size, call)
        # Each row writes to its own copy of an aliased input.
        aliased = dict(call.aliases)
        mapped = tuple(
            axis is not None or self._broadcast or i in aliased for i, axis in enumerate(axes)
        )
        inputs = [
            _batch_first(x, axis, size) if is_mapped else x
            for x, axis, is_mapped in zip(inputs, axes, mapped)
        ]
        outputs = self._bind(*inputs, call=call.with_batch((Level(size, mapped), *call.batch)))
        return outputs, [0] * len(outputs)

    def _checked(self, pair: Any, size: int, call: Call) -> tuple[list[Any], list[int | None]]:
        name, source, specs = self._name, "the batching rule", call.results.specs
        if not isinstance(pair, (list, tuple)) or len(pair) != 2:
            raise TypeError(f"{name}: {source} must return a pair, (outputs, their batch axes).")
        outputs, out_axes = (call.results.unpack(name, source, part) for part in pair)
        for index, (output, axis, (shape, dtype)) in enumerate(zip(outputs, out_axes, specs)):
            if axis is not None:
                axis = out_axes[index] = axis + len(shape) + 1 if axis < 0 else axis
                shape = (*shape[:axis], size, *shape[axis:])
            if spec_of(output) != (shape, dtype) or not 0 <= (axis or 0) < max(len(shape), 1):
                raise TypeError(
                    f"{name}: {source} returned {spec_of(output)} with batch axis {axis} for "
                    f"output {index}, where {Spec(shape, dtype)} is needed. "
                    "Return the axis that holds the batch, or None if there is none."
                )
        return outputs, out_axes


def _batch_first(array: Any, axis: int | None, size: int) -> Any:
    if axis is None:
        return jnp.broadcast_to(array, (size, *jnp.shape(array)))
    return jnp.moveaxis(array, axis, 0)


def loop_over_rows(bind: Callable[..., list[Any]], call: Call, *inputs: Any) -> list[Any]:
    """Run a batched call one row at a time, for lowerings that know nothing of batches."""
    level, row_call = call.peel()
    return jax.lax.map(
        lambda rows: bind(*level.merge(rows, inputs), call=row_call), level.rows_of(inputs)
    )
