"""``signature``: the core axes of each array, as for a NumPy gufunc. The rest become a batch."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from .call import Level
from .results import Spec, input_specs
from .structure import flatten, is_key

_AXES = r"\((?:\w+(?:,\w+)*)?\)"
_SIGNATURE = re.compile(rf"{_AXES}(,{_AXES})*->{_AXES}(,{_AXES})*", re.ASCII)


class Gufunc:
    """``dtypes(inputs)`` may give the outputs' dtypes, where a numba ufunc declares them."""

    def __init__(self, name: str, text: Any, dtypes: Callable[..., Any] | None = None) -> None:
        self._label, self._dtypes = f"{name}: signature is {text!r}", dtypes
        self._name = name
        compact = "".join(text.split()) if isinstance(text, str) else ""
        if not _SIGNATURE.fullmatch(compact):
            raise ValueError(
                f'{self._label}. Name the core axes of each array, as in "(n),(n)->()".'
            )
        self.inputs, self.outputs = (
            [re.findall(r"\w+", axes) for axes in re.findall(_AXES, side)]
            for side in compact.split("->")
        )

    def rows(self, inputs: Sequence[Any]) -> list[Any]:
        """Return the shape of one row of each input."""
        if len(inputs) != len(self.inputs) or flatten(inputs)[1] is not None:
            raise TypeError(f"{self._label}, so the op takes {len(self.inputs)} array(s).")
        rows = []
        for index, (spec, axes) in enumerate(zip(input_specs(self._name, inputs), self.inputs)):
            if (count := len(spec.shape) - len(axes)) < 0:
                raise ValueError(f"{self._label}, but input {index} is {spec}, with too few axes.")
            rows.append(jax.ShapeDtypeStruct(spec.shape[count:], spec.dtype))
        self._sizes(rows)
        return rows

    def split_off_batch(
        self, inputs: Sequence[Any], aliased: Collection[int]
    ) -> tuple[list[Any], tuple[Level, ...]]:
        """Return the inputs less the axes that they broadcast along, and the batch."""
        rows = self.rows(inputs)
        shapes = [spec.shape for spec in input_specs(self._name, inputs)]
        leading = [shape[: len(shape) - row.ndim] for shape, row in zip(shapes, rows)]
        try:
            sizes = jax.lax.broadcast_shapes(*leading)
        except ValueError:
            raise ValueError(
                f"{self._label}, but the leading axes {leading} do not broadcast."
            ) from None

        arrays, mapped = [], []
        for index, (array, shape, row) in enumerate(zip(inputs, leading, rows)):
            if index in aliased:  # Each row writes to its own copy.
                array, shape = jnp.broadcast_to(array, (*sizes, *row.shape)), sizes
            padded = [None] * (len(sizes) - len(shape)) + list(shape)
            mapped.append([own == size for own, size in zip(padded, sizes)])
            own = mapped[-1][len(sizes) - len(shape) :]
            single = [axis for axis, is_mapped in enumerate(own) if not is_mapped]
            arrays.append(jax.lax.squeeze(array, single) if single else array)
        return arrays, tuple(map(Level, sizes, zip(*mapped)))

    def out_shapes(self, inputs: Sequence[Any], static: Mapping[str, Any]) -> Any:
        """Return those of one row. A static keyword gives an axis that no input has."""
        rows = self.rows(inputs)
        sizes = {**static, **self._sizes(rows)}
        if unknown := [a for axes in self.outputs for a in axes if not (a in sizes or a.isdigit())]:
            raise TypeError(
                f"{self._label}, but no input has the axis {unknown[0]}. "
                f"Pass {unknown[0]}= to the call, or give out_shapes= for one row."
            )
        numbers = [x for x in inputs if not is_key(x)]
        dtypes = self._dtypes and self._dtypes([row.dtype for row in rows])
        dtypes = dtypes or [jnp.result_type(*numbers or [float])] * len(self.outputs)
        specs = [
            Spec(tuple(int(a) if a.isdigit() else sizes[a] for a in axes), dtype)
            for axes, dtype in zip(self.outputs, dtypes)
        ]
        return specs[0] if len(specs) == 1 else tuple(specs)

    def _sizes(self, rows: Sequence[Any]) -> dict[str, Any]:
        sizes: dict[str, Any] = {}
        for axes, row in zip(self.inputs, rows):
            for axis, size in zip(axes, row.shape):
                if sizes.setdefault(axis, int(axis) if axis.isdigit() else size) != size:
                    raise ValueError(
                        f"{self._label}, but axis {axis} has the sizes {sizes[axis]} and {size}."
                    )
        return sizes
