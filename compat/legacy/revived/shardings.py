"""`PositionalSharding`, and what shardings and layouts have lost."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from ..._dispatch.choices import optional
from ..hooks import MemberHook, Swap
from ..owners import ArrayImpl
from .arrays import has_a_row_per_device
from .inert import inert_class

_layouts = optional("module of layouts", "jax._src:layout", since=(0, 7))


class PositionalSharding(NamedSharding):
    """An array of devices, with an axis for each of the data's. Its mesh adds one for copies."""

    def __init__(self, devices: Any, *, memory_kind: str | None = None, _copies: int = 1) -> None:
        grid = np.array(devices, object)
        if not grid.size:
            raise ValueError("PositionalSharding needs at least one device.")
        self._grid = grid if _copies > 1 else grid[..., None]
        names = [f"position{axis}" for axis in range(self.ndim)]
        spec = PartitionSpec(*(name if size > 1 else None for name, size in zip(names, self.shape)))
        super().__init__(Mesh(self._grid, (*names, "copies")), spec, memory_kind=memory_kind)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._grid.shape[:-1]

    @property
    def ndim(self) -> int:
        return self._grid.ndim - 1

    def reshape(self, *shape: Any) -> PositionalSharding:
        return self._over(self._grid.reshape(*_spread(shape), self._grid.shape[-1]))

    def transpose(self, *axes: Any) -> PositionalSharding:
        order = [axis % self.ndim for axis in _spread(axes)] or range(self.ndim)[::-1]
        return self._over(self._grid.transpose(*order, self.ndim))

    @property
    def T(self) -> PositionalSharding:
        return self.transpose()

    def replicate(self, axis: Any = None, keepdims: bool = True) -> PositionalSharding:
        merged = [range(self.ndim)[a] for a in np.ravel(range(self.ndim) if axis is None else axis)]
        kept = [each for each in range(self.ndim) if each not in merged]
        shape = [
            self.shape[a] if a in kept else 1 for a in (range(self.ndim) if keepdims else kept)
        ]
        return self._over(self._grid.transpose(*kept, *merged, self.ndim).reshape(*shape, -1))

    def _over(self, grid: np.ndarray) -> PositionalSharding:
        copies = grid.shape[-1]
        devices = grid if copies > 1 else grid[..., 0]
        return PositionalSharding(devices, memory_kind=self.memory_kind, _copies=copies)

    def __repr__(self) -> str:
        ids = np.vectorize(lambda device: device.id)(self._grid)
        return f"PositionalSharding({ids.tolist()}, shape={self.shape})"


def _spread(arguments: Sequence[Any]) -> list[int]:
    """They come one by one, or as one sequence."""
    return [int(each) for each in np.ravel(arguments)]


def _is_mapped(sharding: Any) -> bool:
    """A `pmap` with a named axis gives a sharding like any other, which does not count."""
    axes = sharding.mesh.axis_names if isinstance(sharding, NamedSharding) else ()
    return any(str(axis).startswith(("_internal_pmap", "_device_put_")) for axis in axes)


PmapSharding = inert_class("jax.sharding.PmapSharding", _is_mapped)
ShardedDeviceArray = inert_class(
    "jax.interpreters.pxla.ShardedDeviceArray",
    lambda value: isinstance(value, ArrayImpl) and has_a_row_per_device(value),
)


class ShardingMembers:
    def with_spec(self: Any, spec: Any) -> Any:
        return self.update(spec=spec)

    def is_compatible_aval(self: Any, aval_shape: Any) -> None:
        self.check_compatible_aval(aval_shape)


class CompiledMembers:
    @property
    def input_layouts(self: Any) -> Any:
        return self.input_formats

    @property
    def output_layouts(self: Any) -> Any:
        return self.output_formats


def layouts_with_shardings() -> Iterator[Any]:
    """The old `Layout` is `Format` now, and its name has gone to the layout alone."""
    Layout, Format = _layouts.Layout, _layouts.Format
    own = Layout.__init__
    # `__init__` cannot return another class's object, so its own becomes one that passes for both.
    borrowed = ("__init__", "__eq__", "__hash__", "__repr__")
    Both = type(
        "Layout",
        (Layout,),
        {
            **{name: vars(Format)[name] for name in borrowed},
            "__class__": property(lambda self: Format),
            "__reduce__": lambda self: (Format, (self.layout, self.sharding)),
            "device_local_layout": property(lambda self: self.layout),
        },
    )

    @functools.wraps(own)
    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        first = args[0] if args else kwargs.pop("device_local_layout", kwargs.get("major_to_minor"))
        if first is None or isinstance(first, (Layout, type(Layout.AUTO))):
            self.__class__ = Both
            self.__init__(first, *args[1:], **kwargs)
        else:
            own(self, *args, **kwargs)

    yield Swap(Layout, "__init__", initialise)
    path = "jax.experimental.layout.Layout.device_local_layout"
    yield MemberHook(Format, "device_local_layout", path, vars(Both)["device_local_layout"])
