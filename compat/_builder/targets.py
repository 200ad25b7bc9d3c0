"""Users' own untyped CPU handlers, on releases that cannot call them as they are."""

from __future__ import annotations

import ctypes
import hashlib
import sys
import threading
import types
from typing import Any

import jax

from .._dispatch.choices import optional, record
from .._dispatch.convention import RESULTS_AS_OPERANDS, USE_FFI, register_handler
from .._dispatch.lowering import UNTYPED, UNTYPED_WITH_OPAQUE, ir, mark_as_typed

# Whether `route` ever changes a call.
MAY_BRIDGE = record("untyped handlers bridged", USE_FFI or RESULTS_AS_OPERANDS)
CPU_NAMES = ("cpu", "Host")

_known_to_xla = optional(
    "XLA's list of handlers", "jaxlib.xla_client:custom_call_targets", since=(0, 4, 26)
)

# Vendored copies share this, since XLA has one table of handlers and refuses a name twice.
_fresh: Any = types.ModuleType("_jax_compat_targets_1", __doc__)
vars(_fresh).update(lock=threading.RLock(), addresses={}, elsewhere=set(), typed=set())
_shared: Any = sys.modules.setdefault(_fresh.__name__, _fresh)


def note_untyped(name: str, capsule: Any, platform: str) -> None:
    """Remember a handler that is about to be registered."""
    if platform not in CPU_NAMES:
        _shared.elsewhere.add(name)
        return
    address = _address_in(capsule)
    with _shared.lock:
        if _address_of(name) not in (None, address):
            raise ValueError(
                f"Another handler is registered as {name!r} already, and XLA would end the "
                "process. Give each handler a name of its own, such as one with its address."
            )
        _shared.addresses[name] = address


def note_own_handler(name: str) -> None:
    """Let a rule that knows only the untyped convention call one of our handlers."""
    if USE_FFI:
        _shared.typed.add(name)


def route(call: Any, platform: str | None = None) -> Any:
    """Send a ``stablehlo.custom_call`` of an untyped CPU handler through the typed FFI, if need be.

    The operation is changed in place, and returned. Any other custom call is left as it is.
    """
    # With the persistent cache, releases from 0.5.1 pass an untyped call's results in either of
    # two ways at random. Their FFI is slow, so they use it only then.
    if not (USE_FFI or (RESULTS_AS_OPERANDS and jax.config.jax_compilation_cache_dir)):
        return call
    operation = call.operation
    attributes = operation.attributes
    version = UNTYPED
    if "api_version" in attributes:
        version = ir.IntegerAttr(attributes["api_version"]).value
    if "mhlo.backend_config" in attributes or not UNTYPED <= version <= UNTYPED_WITH_OPAQUE:
        return call
    target = ir.StringAttr(attributes["call_target_name"]).value
    if not _is_for_cpu(target, platform):
        return call
    options = {}
    if target not in _shared.typed:
        name = _bridge(target, operation, version)
        if name is None:
            return call
        attributes["call_target_name"] = ir.StringAttr.get(name)
        if version == UNTYPED_WITH_OPAQUE:
            has_opaque = "backend_config" in attributes
            opaque = attributes["backend_config"] if has_opaque else ir.StringAttr.get("")
            options["opaque"] = opaque
    mark_as_typed(attributes, options)
    return call


def _is_for_cpu(target: str, platform: str | None) -> bool:
    if platform is not None:
        return platform == "cpu"
    # JAX's helpers are not told the platform, and one name may have a handler on several.
    is_only_here = target in _shared.addresses or jax.default_backend() == "cpu"
    return is_only_here and target not in _shared.elsewhere


def _bridge(target: str, operation: Any, version: int) -> str | None:
    """Return the name of a registered trampoline, or None if this call can have none."""
    results = [result.type for result in operation.results]
    is_tuple = len(results) != 1
    if not is_tuple and _is_tuple(results[0]):
        whole = ir.TupleType(results[0])
        results, is_tuple = [whole.get_type(i) for i in range(whole.num_types)], True
    operands = [operand.type for operand in operation.operands]
    address = _address_of(target)
    if address is None or any(map(_is_tuple, [*operands, *results])):
        return None

    from .trampoline import Form, build_trampoline

    form = Form(len(operands), len(results), is_tuple, version)
    # With no address in it, the name means the same in a program from the persistent cache.
    name = "b_" + hashlib.sha256(ascii((target, *form)).encode()).hexdigest()[:24]
    with _shared.lock:
        if name not in _shared.typed:
            register_handler(name, build_trampoline(name, target, address, form), typed=True)
            _shared.typed.add(name)
    return name


def _is_tuple(kind: Any) -> bool:
    return str(kind).startswith("tuple<")


def _address_of(name: str) -> int | None:
    if name in _shared.addresses or _known_to_xla is None:
        return _shared.addresses.get(name)
    # It was registered with JAX directly. An FFI handler comes as a dict of capsules.
    capsule = _known_to_xla("Host").get(name)
    return _address_in(capsule) if type(capsule).__name__ == "PyCapsule" else None


def _address_in(capsule: Any) -> int:
    if type(capsule).__name__ != "PyCapsule":
        raise TypeError(
            f"A handler is registered as a PyCapsule, not as a {type(capsule).__name__}. "
            'Wrap its address with PyCapsule_New(address, b"xla._CUSTOM_CALL_TARGET", None).'
        )
    pointer, api = ctypes.c_void_p, ctypes.pythonapi
    name = ctypes.PYFUNCTYPE(pointer, ctypes.py_object)(("PyCapsule_GetName", api))(capsule)
    read = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, pointer)(("PyCapsule_GetPointer", api))
    return read(capsule, name)
