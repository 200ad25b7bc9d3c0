"""Keeping a handler's machine code for later processes, which then never start numba's compiler."""

from __future__ import annotations

import ctypes
import functools
import hashlib
import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np

from ..._dispatch import ffi, native
from . import numba_internals, store
from .capture import KNOWN_PACKAGES, CapturedKernel
from .numba_internals import Environment

# numba settings that do not change the code that it makes.
_IDLE_SETTINGS = ("CACHE_DIR", "THREADING_LAYER", "THREADING_LAYER_PRIORITY")


class Handler(NamedTuple):
    address: int
    owners: Any  # What must stay alive for the address to be good.


def is_cacheable(kernel: CapturedKernel) -> bool:
    """Whether the kernel's digest covers all that its code depends on."""
    if store.cache_folder() is None or kernel.opaque or toolchain() is None:
        return False
    return not _is_extended(kernel.names)


def save(content: str, library: Any) -> None:
    """Store a library whose object code was kept, unless it points into this process."""
    module = numba_internals.finished_module(library)
    environments = numba_internals.environment_slots(module)
    if library.has_dynamic_globals or any(map(numba_internals.holds_objects, environments)):
        return
    symbols = [*module.functions, *module.global_variables]
    needs = [s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")]
    header = json.dumps({"needs": needs, "environments": environments}).encode()
    store.write(_key(content), header + b"\n" + numba_internals.object_code(library))


def load(content: str, name: str) -> Handler | None:
    payload = store.read(_key(content))
    if payload is None:
        return None
    header_text, _, code = payload.partition(b"\n")
    header = json.loads(header_text)
    _install_runtime()
    if numba_internals.PARALLEL_FOR in header["needs"]:
        numba.get_num_threads()  # Starts the threading layer, which defines its symbols.
    # LLVM aborts the process over a symbol that it cannot find.
    if not all(map(llvm.address_of_symbol, header["needs"])):
        return None

    # An engine of its own: numba's symbols hold counters, which mean other things here.
    machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # numba reads an environment when it prints, or puts values in an exception.
    environment = Environment({})
    for symbol in header["environments"]:
        if slot := engine.get_global_value_address(symbol):
            ctypes.c_void_p.from_address(slot).value = id(environment)
    address = engine.get_function_address(name)
    return Handler(address, (engine, environment)) if address else None


@functools.cache
def _install_runtime() -> None:
    """Define the symbols of numba's allocator. numba does so only as it starts its compiler."""
    for name, address in numba_internals.allocator_symbols().items():
        llvm.add_symbol(name, address)


def _key(content: str) -> str:
    settings = {
        name: value
        for name, value in vars(numba.config).items()
        if name.isupper() and name not in _IDLE_SETTINGS and not name.endswith("NUM_THREADS")
    }
    return ascii((content, toolchain(), sorted(settings.items())))


@functools.cache
def toolchain() -> str | None:
    """Describe what makes the code, or return None if our own source cannot be read."""
    paths = [*sorted(Path(__file__).parent.glob("*.py")), Path(ffi.__file__), Path(native.__file__)]
    try:
        sources = [path.read_bytes() for path in paths]
    except OSError:
        return None
    own_digest = hashlib.sha256(b"".join(sources)).hexdigest()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    processor = numba_internals.processor()
    return repr((own_digest, versions, processor)) if len(sources) > 2 else None


def _is_extended(names: Collection[str]) -> bool:
    """Whether other code has taught numba an operator, or something that goes by these names.

    An ``@overload`` of ``np.isin``, say, can be edited with no change to the kernel's digest.
    """
    for implementation, target in numba_internals.taught_functions():
        home = getattr(target, "__module__", None) or ""
        if _is_foreign(implementation) and (
            home == "_operator"
            or (getattr(target, "__name__", None) in names and not _is_foreign(target))
        ):
            return True
    attributes = numba_internals.taught_attributes()
    return any(name in names and _is_foreign(function) for function, name in attributes)


def _is_foreign(function: Any) -> bool:
    if function is None or isinstance(function, np.ufunc):
        return False
    # Its globals tell where it was written; functools.wraps changes __module__.
    namespace = getattr(function, "__globals__", None)
    home = getattr(function, "__module__", None) if namespace is None else namespace.get("__name__")
    return (home or "").partition(".")[0] not in KNOWN_PACKAGES
