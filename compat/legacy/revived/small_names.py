"""Old names of JAX's that need only a few lines each."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import jax

from ..._dispatch.primitives import Primitive, ShapedArray
from ..._mirror.resolve import resolve
from .inert import inert_class


class _WithShaped(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, ShapedArray)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return subclass is cls or issubclass(subclass, ShapedArray)


class UnshapedArray(metaclass=_WithShaped):
    """It was the base class of every array's type, so a type test must still pass."""

    def __new__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError("Every array's type has a shape now. Use jax.core.ShapedArray.")


def lattice_join(x: Any, y: Any) -> Any:
    if x is None or y is None:
        return y if x is None else x
    if not resolve("jax.core.typematch")(x, y):
        raise TypeError(f"{x} and {y} have no type in common.")
    return y if getattr(x, "weak_type", False) else x


def extend_axis_env(axis_name: Any, size: int, tag: Any) -> Any:
    return resolve("jax.core.extend_axis_env_nd")([(axis_name, size)])


def to_dlpack(x: Any, take_ownership: bool = False, stream: Any = None) -> Any:
    return x.__dlpack__(stream=stream)


def xla_computation(fun: Callable[..., Any], static_argnums: Sequence[int] = ()) -> Any:
    @functools.wraps(fun)
    def computation(*args: Any, **kwargs: Any) -> Any:
        jitted = jax.jit(fun, static_argnums=static_argnums, keep_unused=True)
        return jitted.lower(*args, **kwargs).compiler_ir("hlo")

    return computation


def gpu_lowering(*args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError(
        "jaxlib's lowerings of sparse products for GPUs are gone. Run this on the CPU, or use "
        "jax.experimental.sparse."
    )


# Keys for tables of rules, which no equation has.
xla_call_p = Primitive("xla_call")
custom_jvp_call_jaxpr_p = Primitive("custom_jvp_call_jaxpr")
custom_vjp_call_jaxpr_p = Primitive("custom_vjp_call_jaxpr")

config = jax.config
# No jaxpr holds one, so they serve only as keys.
unit, unitvar = object(), object()


def _device_class(name: str, platform: str) -> type:
    def is_instance(value: Any) -> bool:
        return isinstance(value, jax.Device) and value.platform == platform

    return inert_class(f"jaxlib.xla_extension.{name}", is_instance)


CpuDevice = _device_class("CpuDevice", "cpu")
GpuDevice = _device_class("GpuDevice", "gpu")
TpuDevice = _device_class("TpuDevice", "tpu")

AttributeKeyPathEntry = jax.tree_util.GetAttrKey
GetitemKeyPathEntry = jax.tree_util.DictKey


def register_nothing(*args: Any) -> None:
    """For what only served messages, or pmap's bookkeeping."""


register_keypaths = register_nothing


def initialize_cache(path: str) -> None:
    jax.config.update("jax_compilation_cache_dir", path)


def is_initialized() -> bool:
    return bool(jax.config.jax_compilation_cache_dir)


def sph_harm(m: Any, n: Any, theta: Any, phi: Any, n_max: int | None = None) -> Any:
    return resolve("jax.scipy.special.sph_harm_y")(n, m, phi, theta, n_max=n_max)


def is_python_scalar(x: Any) -> bool:
    aval = getattr(x, "aval", None)
    return type(x) in (bool, int, float, complex) if aval is None else aval.weak_type and not x.ndim


def is_unspecified(sharding: Any) -> bool:
    return type(sharding).__name__ == "UnspecifiedValue"
