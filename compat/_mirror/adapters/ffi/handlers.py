"""Registering a foreign function, and lowering a call to one."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

from ...._dispatch.choices import first_found
from ...._dispatch.lowering import TYPED_FFI, ir
from ...._dispatch.release import JAX_RELEASE, JAXLIB_RELEASE
from ...keywords import Function, unsupported
from ...resolve import resolve

_register = first_found("custom call targets", "jaxlib.xla_client:register_custom_call_target")
_attribute = first_found(
    "FFI attributes",
    "jax._src.interpreters.mlir:ir_attribute",
    "jax._src.extend.ffi:_ir_attribute",
    since=(0, 4, 29),
)
_element_type = first_found("MLIR element types", "jax.interpreters.mlir:dtype_to_ir_type")
# Earlier releases have the keyword, but no headers to build a handler with.
_HAS_TYPED_FFI = JAXLIB_RELEASE >= (0, 4, 29)
# A capsule keeps the pointer to its name, so the bytes must outlive it.
_CAPSULE_NAME = b"xla._CUSTOM_CALL_TARGET"


def require_typed_ffi(caller: str, untyped: str) -> None:
    if not _HAS_TYPED_FFI:
        advice = f"Install JAX 0.4.29 or later, or use an untyped handler with {untyped}."
        raise unsupported(caller, "the typed FFI", advice)


def pycapsule(funcptr: Any) -> Any:
    """Wrap a ctypes function pointer, for `register_ffi_target`."""
    # A prototype of our own: ctypes.pythonapi's is shared with every other library.
    pointer = ctypes.c_void_p
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, ctypes.c_char_p, pointer)
    # The oldest releases refuse a capsule with any other name.
    return prototype(("PyCapsule_New", ctypes.pythonapi))(funcptr, _CAPSULE_NAME, None)


def register_ffi_target(
    name: str, fn: Any, platform: str = "cpu", api_version: int = 1, **kwargs: Any
) -> None:
    """Register a handler: a typed one, or with ``api_version=0`` an untyped one."""
    if api_version:
        require_typed_ffi("register_ffi_target", "api_version=0")
        kwargs["api_version"] = api_version
    _register(name, fn, platform, **kwargs)


def ffi_lowering(original: Function | None) -> Function:
    # Earlier ones cannot call an untyped handler, and to 0.4.31 they drop the layouts given.
    if original is not None and JAX_RELEASE >= (0, 4, 36):
        return original

    def ffi_lowering(call_target_name: str, **options: Any) -> Function:
        """Return a lowering rule that calls a registered handler."""
        has_layouts = options.get("operand_layouts") or options.get("result_layouts")
        is_typed = options.get("api_version", TYPED_FFI) >= TYPED_FFI
        if original is not None and is_typed and not (has_layouts and JAX_RELEASE < (0, 4, 32)):
            return original(call_target_name, **options)
        return lowering_rule(call_target_name, **options)

    return ffi_lowering if original is None else functools.wraps(original)(ffi_lowering)


def lowering_rule(
    target: str,
    *,
    operand_layouts: Sequence[Any] | None = None,
    result_layouts: Sequence[Any] | None = None,
    backend_config: Any = None,
    api_version: int = TYPED_FFI,
    **options: Any,
) -> Function:
    def rule(context: Any, *operands: Any, **attributes: Any) -> Any:
        config: Any
        if api_version >= TYPED_FFI:
            require_typed_ffi(target, "API version 1 or 2")
            config = {**(backend_config or {}), **{k: _attribute(v) for k, v in attributes.items()}}
        elif attributes:
            raise ValueError(f"{target}: attributes need API version 4, but it is {api_version}.")
        else:
            config = backend_config or ""
        return resolve("jax.interpreters.mlir.custom_call")(
            target,
            operands=operands,
            backend_config=config,
            api_version=api_version,
            operand_layouts=_minor_to_major(operand_layouts, context.avals_in),
            result_layouts=_minor_to_major(result_layouts, context.avals_out),
            **{"result_types": [_ir_type(aval) for aval in context.avals_out], **options},
        ).results

    return rule


def _ir_type(aval: Any) -> Any:
    if not hasattr(aval, "shape"):
        return ir.Type.parse("!stablehlo.token")
    return ir.RankedTensorType.get(aval.shape, _element_type(aval.dtype))


def _minor_to_major(layouts: Sequence[Any] | None, avals: Sequence[Any]) -> list[tuple[int, ...]]:
    given = [None] * len(avals) if layouts is None else layouts
    return [
        major_to_minor(layout, aval)[::-1]
        if layout is None or hasattr(layout, "major_to_minor")
        else tuple(layout)
        for layout, aval in zip(given, avals)
    ]


def major_to_minor(layout: Any, aval: Any) -> tuple[int, ...]:
    if layout is None:
        return tuple(range(getattr(aval, "ndim", 0)))  # A token has no axes.
    if getattr(layout, "_tiling", None) is not None:
        raise ValueError("A foreign function cannot take a tiled layout.")
    return tuple(getattr(layout, "major_to_minor", layout))
