"""Abstract values."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import jax

from ...._dispatch.choices import first_found, optional
from ...._dispatch.primitives import ShapedArray, Tracer
from ...classes import AdaptedClass, Arguments

AbstractValue = first_found("AbstractValue", "jax.core:AbstractValue")
_get_aval = first_found("type of a value", "jax:typeof", "jax._src.core:get_aval")
# To 0.4.35, the type of a concrete value holds the value, and compares by it.
_ConcreteArray = optional("types that hold values", "jax._src.core:ConcreteArray", until=(0, 4, 35))
_forget_value = _ConcreteArray and first_found("raise_to_shaped", "jax._src.core:raise_to_shaped")
_ManualAxisType = optional("types of manual axes", "jax._src.core:ManualAxisType", since=(0, 10))
_ExtendedDType = optional("extended dtypes", "jax._src.dtypes:ExtendedDType", since=(0, 4, 18))
pytype_aval_mappings = first_found("types of values", "jax._src.core:pytype_aval_mappings")
_VARYING = ("manual_axis_type", "vma", "varying_manual_axes")


def _typeof(x: Any, /) -> Any:
    """Return the JAX type of a value: its shape and dtype, never its contents."""
    return raise_to_shaped(_get_aval(x))


typeof: Any = _typeof if _forget_value else _get_aval


def raise_to_shaped(aval: Any, weak_type: bool | None = None) -> Any:
    """Return an abstract value without the contents that it may hold."""
    if _forget_value:
        return _forget_value(aval, weak_type)
    changes = weak_type is not None and isinstance(aval, ShapedArray)
    return aval.update(weak_type=weak_type) if changes else aval


def adapt_raise_to_shaped(own: Any) -> Any:
    return own if _forget_value else raise_to_shaped


def is_concrete(x: Any) -> bool:
    """Whether a value's contents are known, as they are under ``grad`` and not under ``jit``."""
    return isinstance(x.aval, _ConcreteArray) if isinstance(x, Tracer) else x is not None


def is_opaque_dtype(dtype: Any) -> bool:
    """Whether a dtype is JAX's own, as that of a PRNG key is."""
    return isinstance(dtype, _ExtendedDType)


def has_opaque_dtype(x: Any) -> bool:
    return is_opaque_dtype(typeof(x).dtype)


def adapt_unmapped_aval(own: Any) -> Callable[..., Any] | None:
    if own is None:
        return None
    takes_name = "axis_name" in inspect.signature(own).parameters  # To 0.5.0.

    def named(size: Any, axis_name: Any, axis: Any, aval: Any) -> Any:
        return own(size, axis_name, axis, aval) if takes_name else own(size, axis, aval)

    def unnamed(size: Any, axis: Any, aval: Any, explicit_mesh_axis: Any = None) -> Any:
        if not takes_name:
            return own(size, axis, aval, explicit_mesh_axis)
        if explicit_mesh_axis is not None:
            raise lacking("unmapped_aval", "explicit_mesh_axis", "Explicit meshes")
        return own(size, None, axis, aval)

    def unmapped_aval(*args: Any, **kwargs: Any) -> Any:
        """Return the type of ``size`` values of type ``aval``, stacked along ``axis``."""
        third_is_axis = len(args) > 2 and not isinstance(args[2], AbstractValue)
        is_named = third_is_axis or "axis_name" in kwargs or (len(args) == 2 and "axis" in kwargs)
        return (named if is_named else unnamed)(*args, **kwargs)

    return unmapped_aval


def adapt_shaped_array(own: Any) -> Any:
    if own is None:
        return None
    known = inspect.signature(own.__new__ if "__new__" in vars(own) else own.__init__).parameters
    # Before 0.5.3 a type kept a sharding only under an experimental flag.
    keeps_sharding = hasattr(own((), "float32"), "sharding")
    keywords = {name for name in known if keeps_sharding or name != "sharding"}

    def arguments(
        shape: Any,
        dtype: Any,
        weak_type: bool = False,
        named_shape: Any = None,
        sharding: Any = None,
        **options: Any,
    ) -> Arguments:
        options = {name: value for name, value in options.items() if value is not None}
        if isinstance(named_shape, jax.sharding.Sharding):  # The fourth place, in 0.4.34 to 0.5.0.
            named_shape, sharding = None, named_shape
        if named_shape:
            if "named_shape" not in known:
                raise lacking("ShapedArray", "named_shape", "named axes in types")
            options["named_shape"] = named_shape
        if sharding is not None and keeps_sharding:
            options["sharding"] = sharding
        elif any(getattr(sharding, "spec", ())):
            raise lacking("ShapedArray", "sharding", "shardings in types")
        for name in {*options} & {*_VARYING} - ({*known} & {"manual_axis_type"}):
            options.update(_varying_axes(name, options.pop(name), known))
        if "memory_space" in options and "memory_space" not in known:
            space = options.pop("memory_space")
            if getattr(space, "name", None) != "Device":
                raise lacking("ShapedArray", "memory_space", "memory spaces in types")
        return (shape, dtype, weak_type), options

    return AdaptedClass(
        own, arguments=arguments, takes=lambda count, names: count <= 3 and keywords >= {*names}
    )


def _varying_axes(name: str, given: Any, known: Any) -> dict[str, Any]:
    """Spell the manual axes that a type varies over as this release does."""
    if getattr(given, "unreduced", None) or getattr(given, "reduced", None):
        raise lacking("ShapedArray", name, "reduced or unreduced axes in a ManualAxisType")
    axes = frozenset(getattr(given, "varying", given) or ())
    spelling = next((each for each in _VARYING if each in known), None)
    if not axes:
        return {}
    if spelling is None:
        raise lacking("ShapedArray", name, "varying manual axes in types")
    return {spelling: _ManualAxisType(varying=axes) if spelling == "manual_axis_type" else axes}


def lacking(function: str, argument: str, feature: str) -> TypeError:
    return TypeError(
        f"{function}: JAX {jax.__version__} has no {feature}, so it cannot honour {argument}=. "
        "Leave the argument out, or leave it empty."
    )
