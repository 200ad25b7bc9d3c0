"""Pallas with one spelling on every JAX that has it: ``from compat import pallas as pl``.

Names that are not defined here are those of ``jax.experimental.pallas``.
"""

from __future__ import annotations

import contextvars
import dataclasses
import functools
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from ._dispatch import pallas as _native

__all__ = [
    "BlockSpec",
    "CompilerParams",
    "atomic_add",
    "load",
    "pallas_call",
    "store",
]

# True while a kernel is traced for interpret mode.
_interpreting = contextvars.ContextVar("interpreting", default=False)


def __getattr__(name: str) -> Any:
    # Not __path__, above all, which would make this module pass for Pallas's package.
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_native.pallas, name)


@dataclasses.dataclass(frozen=True)
class CompilerParams:
    """Options for GPUs and TPUs together. Each platform reads its own, and None is JAX's default.

    Args:
        num_warps: GPU. Warps per program, a power of two.
        num_stages: GPU. The depth to which Triton pipelines loops.
        dimension_semantics: TPU. ``"parallel"`` or ``"arbitrary"`` for each axis of the grid.
        vmem_limit_bytes: TPU. How much vector memory the kernel may use.
    """

    num_warps: int | None = None
    num_stages: int | None = None
    dimension_semantics: Sequence[str] | None = None
    vmem_limit_bytes: int | None = None

    def __post_init__(self) -> None:
        for name, least in (("num_warps", 1), ("num_stages", 0), ("vmem_limit_bytes", 1)):
            value = getattr(self, name)
            if value is None:
                continue
            if isinstance(value, bool) or not isinstance(value, numbers.Integral):
                raise TypeError(f"{name} must be an integer or None, not {value!r}.")
            if int(value) < least:
                raise ValueError(f"{name} must be at least {least}, not {value}.")
            object.__setattr__(self, name, int(value))
        if self.num_warps is not None and self.num_warps & (self.num_warps - 1):
            raise ValueError(f"num_warps must be a power of two, not {self.num_warps}.")
        semantics = self.dimension_semantics
        if semantics is not None:
            is_sequence = isinstance(semantics, (list, tuple))
            if not is_sequence or any(s not in ("parallel", "arbitrary") for s in semantics):
                raise ValueError(
                    "dimension_semantics must be a tuple with 'parallel' or 'arbitrary' for each "
                    f"axis of the grid, not {semantics!r}."
                )
            object.__setattr__(self, "dimension_semantics", tuple(semantics))

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def BlockSpec(
    block_shape: Sequence[int | None] | None = None,
    index_map: Callable[..., Any] | None = None,
    *,
    memory_space: Any = None,
) -> Any:
    """Return JAX's ``BlockSpec``. The defaults are the whole array, and the first block."""
    if callable(block_shape) or not (index_map is None or callable(index_map)):
        raise TypeError(
            "BlockSpec takes the block's shape and then a function: "
            "BlockSpec((128,), lambda i: (i,))."
        )
    shape = None if block_shape is None else tuple(block_shape)
    # Old releases ignore a shape that comes without a map.
    if shape is not None and index_map is None:
        origin = (0,) * len(shape)
        return BlockSpec(shape, lambda *_: origin, memory_space=memory_space)
    return _native.pallas.BlockSpec(
        block_shape=shape, index_map=index_map, memory_space=memory_space
    )


def pallas_call(
    kernel: Callable[..., None],
    out_shape: Any,
    *,
    grid: int | Sequence[int] | None = None,
    in_specs: Any = None,
    out_specs: Any = None,
    input_output_aliases: Mapping[int, int] | None = None,
    compiler_params: CompilerParams | None = None,
    interpret: bool = False,
    name: str | None = None,
    **others: Any,
) -> Callable[..., Any]:
    """JAX's ``pallas_call``, compiled by Triton for a GPU and by Mosaic for a TPU.

    From JAX 0.12.2, which has no Triton backend, a GPU interprets the kernel, with a warning.
    Other keywords, such as ``scratch_shapes``, go to JAX if the installed release has them.
    """
    params = CompilerParams() if compiler_params is None else compiler_params
    if not isinstance(params, CompilerParams):
        raise TypeError(
            f"pallas_call: compiler_params must be a {__name__}.CompilerParams, not {params!r}."
        )
    for field in dataclasses.fields(params):
        if field.name in others:
            raise TypeError(
                f"pallas_call: write compiler_params=CompilerParams({field.name}=...), "
                f"not {field.name}=."
            )
    if "backend" in others:
        raise TypeError("pallas_call: the platform decides the backend. Leave backend= out.")
    if grid is not None:
        grid = tuple(grid) if isinstance(grid, Sequence) else (grid,)
    semantics = params.dimension_semantics
    if semantics is not None and "grid_spec" not in others and len(semantics) != len(grid or ()):
        raise ValueError(
            f"pallas_call: dimension_semantics is {semantics} and the grid is {grid}. "
            "Give one entry for each axis of the grid."
        )
    keywords = dict(
        others,
        grid=grid,
        in_specs=in_specs,
        out_specs=out_specs,
        input_output_aliases=input_output_aliases,
        interpret=interpret,
        name=name,
    )
    return _native.pallas_call(
        kernel,
        _interpreted(kernel),
        out_shape,
        {key: value for key, value in keywords.items() if value is not None},
        triton=params._given("num_warps", "num_stages"),
        tpu=params._given("dimension_semantics", "vmem_limit_bytes"),
    )


def load(ref: Any, index: Any, *, mask: Any = None, other: Any = None) -> Any:
    """Return ``ref[index]``. Where ``mask`` is false, read nothing and give ``other``."""
    if other is not None and mask is None:
        raise ValueError("load: other= fills the cells that a mask leaves out. Give mask= too.")
    if other is not None:
        other = jnp.asarray(other, ref.dtype)
    if not _interpreting.get():
        return _native.load(ref, _native_index(ref.shape, index, mask), mask=mask, other=other)
    values = _read(ref[...].ravel(), _cells(ref.shape, index, mask))
    return values if other is None else jnp.where(mask, values, other)


def store(ref: Any, index: Any, value: Any, *, mask: Any = None) -> None:
    """Set ``ref[index] = value``. Where ``mask`` is false, write nothing."""
    value = _fit(ref, index, value)
    if not _interpreting.get():
        _native.store(ref, _native_index(ref.shape, index, mask), value, mask=mask)
        return
    flat = ref[...].ravel().at[_cells(ref.shape, index, mask)].set(value, mode="drop")
    ref[...] = flat.reshape(ref.shape)


def atomic_add(ref: Any, index: Any, value: Any, *, mask: Any = None) -> Any:
    """Add ``value`` to ``ref[index]`` where ``mask`` is true, and return what was there."""
    value = _fit(ref, index, value)
    if _native.HAS_TRITON and not _interpreting.get():
        return _native.atomic_add(ref, _native_index(ref.shape, index, mask), value, mask=mask)

    def add(flat: Any, lane: tuple[Any, Any]) -> tuple[Any, Any]:
        cell, amount = lane
        return flat.at[cell].add(amount, mode="drop"), _read(flat, cell)

    cells = _cells(ref.shape, index, mask)
    flat, before = jax.lax.scan(add, ref[...].ravel(), (cells.ravel(), value.ravel()))
    ref[...] = flat.reshape(ref.shape)
    return before.reshape(cells.shape)


def _interpreted(kernel: Callable[..., None]) -> Callable[..., None]:
    """Make the helpers above use plain JAX while this kernel is traced.

    JAX's interpreter refuses a mask on an atomic and counts a repeated index once, and in old
    releases it ignores the mask of a store.
    """

    @functools.wraps(kernel)
    def run(*refs: Any, **named_refs: Any) -> None:
        token = _interpreting.set(True)
        try:
            return kernel(*refs, **named_refs)
        finally:
            _interpreting.reset(token)

    return run


def _fit(ref: Any, index: Any, value: Any) -> Any:
    """Broadcast a value to the cells that it updates, which JAX's own helpers do not."""
    shape = jax.eval_shape(lambda: _cells(ref.shape, index, None)).shape
    if jnp.result_type(value, ref.dtype) != ref.dtype:
        raise TypeError(
            f"A value of dtype {jnp.result_type(value)} does not fit a ref of dtype {ref.dtype}. "
            "Convert it with astype."
        )
    return jnp.broadcast_to(jnp.asarray(value, ref.dtype), shape)


def _per_axis(shape: tuple[int, ...], index: Any) -> list[Any]:
    """Return one index for each axis, with each slice as a `Slice` and no constant negative."""
    parts = index if isinstance(index, tuple) else (index,)
    gap = next((place for place, part in enumerate(parts) if part is ...), len(parts))
    before, after = parts[:gap], parts[gap + 1 :]
    if len(before) + len(after) > len(shape) or any(part is None for part in parts):
        raise IndexError(f"An index of a ref of shape {shape} has one part for each axis at most.")
    found = [*before, *[slice(None)] * (len(shape) - len(before) - len(after)), *after]
    for axis, (part, length) in enumerate(zip(found, shape)):
        if isinstance(part, slice):
            cells = range(*part.indices(length))
            stride = [cells.step] * (cells.step != 1)
            found[axis] = part if part == slice(None) else _Span(cells.start, len(cells), *stride)
        elif isinstance(part, _native.Slice):
            found[axis] = _Span(part.start, part.size, getattr(part, "stride", 1))
        elif isinstance(part, numbers.Integral):
            found[axis] = int(part) + length * (int(part) < 0)
    return [_Span(0, n) if isinstance(part, slice) else part for part, n in zip(found, shape)]


class _Span(NamedTuple):
    start: Any
    size: int
    stride: int = 1


def _native_index(shape: tuple[int, ...], index: Any, mask: Any) -> tuple[Any, ...]:
    parts = _per_axis(shape, index)
    spans = [part for part in parts if isinstance(part, _Span)]
    has_arrays = any(not isinstance(part, _Span) and jnp.ndim(part) for part in parts)
    # Triton orders the axes of arrays and slices in its own way, which is not always NumPy's.
    if has_arrays or any(span.stride < 0 for span in spans):
        return tuple(_coordinates(parts))
    for axis, (part, length) in enumerate(zip(parts, shape)):
        if isinstance(part, _Span):
            start, size, stride = part
            # JAX refuses a slice that it can see overhang, even under a mask, so trace its start.
            if (
                mask is not None
                and isinstance(start, int)
                and start + (size - 1) * stride >= length
            ):
                start = jax.lax.add(start, 0)
            parts[axis] = _native.pallas.dslice(start, size, *[stride] * (stride != 1))
    return tuple(parts)


def _coordinates(parts: Sequence[Any]) -> list[Any]:
    """Return the place along each axis of every cell that is picked, in NumPy's order."""
    picks = [axis for axis, part in enumerate(parts) if not isinstance(part, _Span)]
    picked = jnp.broadcast_shapes(*(jnp.shape(parts[axis]) for axis in picks))
    # The picked axes stand where their indices do, or first if those are apart.
    at = picks[0] if picks and picks[-1] - picks[0] < len(picks) else 0
    sizes = [part.size for part in parts if isinstance(part, _Span)]
    shape = (*sizes[:at], *picked, *sizes[at:])
    span_axes = iter([*range(at), *range(at + len(picked), len(shape))])
    found = []
    for part in parts:
        if isinstance(part, _Span):
            steps = jax.lax.broadcasted_iota(jnp.int32, shape, next(span_axes))
            found.append(part.start + steps * part.stride)
        else:
            end = at + len(picked)
            found.append(
                jax.lax.broadcast_in_dim(part, shape, tuple(range(end - jnp.ndim(part), end)))
            )
    return found


def _read(flat: Any, cells: Any) -> Any:
    return flat.at[cells].get(mode="fill")


def _cells(shape: tuple[int, ...], index: Any, mask: Any) -> Any:
    """Return the flat positions that an index picks. Masked and stray ones lie past the end."""
    cells, is_inside = jnp.zeros((), jnp.int32), True if mask is None else mask
    for places, length in zip(_coordinates(_per_axis(shape, index)), shape):
        places = places.astype(jnp.int32)
        cells, is_inside = cells * length + places, is_inside & (places >= 0) & (places < length)
    return jnp.where(is_inside, cells, math.prod(shape))
