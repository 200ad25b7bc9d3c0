"""What arrays, keys and their types have lost."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, NoReturn

import jax

from ..._dispatch.choices import first_found, optional
from ..._dispatch.primitives import Tracer
from ..._dispatch.release import JAX_RELEASE
from ..hooks import Entry, Swap
from ..owners import ArrayImpl

_types_of_values = first_found("table of types", "jax._src.core:pytype_aval_mappings")
_types_of_arguments = optional(
    "table of arguments' types", "jax._src.api_util:_shaped_abstractify_handlers", until=(0, 4, 38)
)


class ArrayMembers:
    @property
    def device_buffers(self: Any) -> list[Any]:
        pieces = [shard.data for shard in self.addressable_shards]
        return [piece[0] for piece in pieces] if has_a_row_per_device(self) else pieces

    @property
    def device_buffer(self: Any) -> Any:
        if len(self.addressable_shards) != 1:
            raise ValueError("The array is on several devices. Use device_buffers.")
        return self.addressable_data(0)

    @property
    def layout(self: Any) -> Any:
        return self.format

    def broadcast(self, sizes: Any) -> Any:
        return jax.lax.broadcast(self, sizes)  # type: ignore[arg-type]

    def broadcast_in_dim(self, shape: Any, broadcast_dimensions: Any) -> Any:
        return jax.lax.broadcast_in_dim(self, shape, broadcast_dimensions)  # type: ignore[arg-type]

    def split(self, indices_or_sections: Any, axis: int = 0) -> Any:
        return jax.numpy.split(self, indices_or_sections, axis)  # type: ignore[arg-type]


def has_a_row_per_device(array: Any) -> bool:
    """Whether it lies as `pmap` and `device_put_sharded` lay it, whose buffers lacked that axis."""
    sharding = array.sharding
    is_mapped = any(getattr(sharding, "spec", ())) or type(sharding).__name__ == "PmapSharding"
    return is_mapped and array.addressable_data(0).shape == (1, *array.shape[1:])


class KeyMembers:
    @property
    def impl(self: Any) -> Any:
        return self._impl

    def unsafe_raw_array(self: Any) -> Any:
        return jax.random.key_data(self)


class TypeMembers:
    """For `ShapedArray` and `ShapeDtypeStruct`."""

    @property
    def named_shape(self) -> dict[Any, int]:
        return {}

    @property
    def layout(self: Any) -> Any:
        return self.format

    @property
    def vma(self: Any) -> Any:
        return self.manual_axis_type and self.manual_axis_type.varying

    def strip_named_shape(self) -> Any:
        return self

    def to_cotangent_aval(self: Any) -> Any:
        return self.to_ct_aval()

    def join(self: Any, other: Any) -> Any:
        if (self.shape, self.dtype) != (other.shape, other.dtype):
            raise TypeError(f"{self} and {other} have no type in common.")
        return self.update(weak_type=self.weak_type and other.weak_type)


def device_as_method() -> Iterator[Swap]:
    """``x.device`` is a device now, so it is the device that must take the call."""
    if hasattr(ArrayImpl, "device"):
        yield Swap(jax.Device, "__call__", lambda device: device)
        if JAX_RELEASE < (0, 4, 31):  # Importing experimental.array_api has made it a sharding.
            single = jax.sharding.SingleDeviceSharding
            yield Swap(single, "__call__", lambda sharding: next(iter(sharding.device_set)))
    else:  # For a few releases it was neither.
        yield Swap(ArrayImpl, "device", lambda array: next(iter(array.devices())))


def single_cells_as_numbers() -> Iterator[Swap]:
    def from_any_rank(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return functools.wraps(convert)(
            lambda x: convert(x.reshape(()) if x.ndim and x.size == 1 else x)
        )

    for owner in (ArrayImpl, Tracer):
        for name in vars(owner).keys() & {"__int__", "__float__", "__complex__"}:
            yield Swap(owner, name, from_any_rank(vars(owner)[name]))


def empty_as_false() -> Iterator[Swap]:
    own = ArrayImpl.__bool__
    yield Swap(ArrayImpl, "__bool__", lambda array: bool(array.size) and own(array))


class _Labelled(jax.ShapeDtypeStruct):
    """A struct whose named shape only carries a label, as numpyro's do. It cannot be traced."""

    __slots__ = ()
    by_id: ClassVar[dict[int, Any]] = {}  # The base class has no room for it.

    @property
    def named_shape(self) -> Any:
        return self.by_id[id(self)]

    def __del__(self) -> None:
        self.by_id.pop(id(self), None)


def _refuse_named_shape(struct: Any) -> NoReturn:
    raise NotImplementedError("Named shapes went with xmap, so JAX cannot trace one.")


def named_shape_of_structs() -> Iterator[Swap | Entry]:
    own: Any = jax.ShapeDtypeStruct.__init__

    @functools.wraps(own)
    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        label = None
        if len(args) > 2 or "named_shape" in kwargs:
            kwargs.update(zip(("named_shape", "sharding"), args[2:]))
            args = args[:2] if len(args) <= 4 else args
            label = kwargs.pop("named_shape")
        own(self, *args, **kwargs)
        if label:
            object.__setattr__(self, "__class__", _Labelled)
            _Labelled.by_id[id(self)] = dict(label)

    yield Swap(jax.ShapeDtypeStruct, "__init__", initialise)
    for table in filter(None, (_types_of_values, _types_of_arguments)):
        yield Entry(table, _Labelled, _refuse_named_shape)
