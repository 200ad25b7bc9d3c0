"""Every private name of numba's that we use, and every symbol of its code that we match as text.

A numba that is not between `OLDEST` and `NEWEST` is tried first, on the ops of `trial`.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import llvmlite.binding as llvm
import numba

from ..._names.version_text import numbers

# The `ci` group has both.
OLDEST = (0, 60)
NEWEST = (0, 68)
DESCRIPTION = f"numba {numba.__version__}"
# A development build has no numbers alone, and may be far ahead of the release that it names.
IS_KNOWN = OLDEST <= (numbers(numba.__version__, alone=True) or ())[:2] <= NEWEST

try:
    from numba.core import cgutils
    from numba.core.callconv import excinfo_ptr_t
    from numba.core.ccallback import CFunc
    from numba.core.compiler import Compiler
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.environment import Environment, lookup_environment
    from numba.core.errors import ForceLiteralArg
    from numba.core.imputils import builtin_registry as _lowerings
    from numba.core.registry import CPUDispatcher, cpu_target
    from numba.core.runtime import _nrt_python
    from numba.core.typing.templates import builtin_registry as _typings
    from numba.np.arrayobj import populate_array
except ImportError as error:
    raise ImportError(
        f"compat's CPU kernels need a part that {DESCRIPTION} lacks ({error}). Upgrade jax-compat, "
        f"or run: pip install 'numba=={NEWEST[0]}.{NEWEST[1]}.*'"
    ) from error

__all__ = [
    "CFunc",
    "CPUDispatcher",
    "Compiler",
    "Environment",
    "ForceLiteralArg",
    "cgutils",
    "excinfo_ptr_t",
    "global_compiler_lock",
    "populate_array",
]

PARALLEL_FOR = "numba_parallel_for"  # Runs a prange loop.
DO_RAISE = "numba_do_raise"  # Such a loop's threads call it with their exception.
# The argument that each BLAS routine writes through.
BLAS_WRITERS = {"numba_xxdot": 5, "numba_xxgemv": 9, "numba_xxgemm": 12}

_FIRST_ARGUMENT = 2  # The result and the exception come first.
_DATA_OF_ARRAY = 4  # After its meminfo, parent, cell count and item size.


def settings_of(dispatcher: Any) -> tuple[dict[str, Any], dict[str, Any], type]:
    """Return a dispatcher's options, the types of its locals, and its compiler's class."""
    return dispatcher.targetoptions, dispatcher.locals, dispatcher._compiler.pipeline_class


def has_fixed_signatures(dispatcher: Any) -> bool:
    return not dispatcher._can_compile


@contextlib.contextmanager
def checking_bounds() -> Iterator[None]:
    """Keep NUMBA_BOUNDSCHECK=0 from overruling a function's option. Hold the compiler's lock."""
    numba.config.reload_config()
    before = numba.config.BOUNDSCHECK
    numba.config.BOUNDSCHECK = before or None
    try:
        yield
    finally:
        numba.config.BOUNDSCHECK = before


def parts_of_ufunc(ufunc: Any) -> tuple[Any, dict[str, Any], list[Any], str]:
    """Return its Python function, its options, its declared signatures, and a gufunc's axes."""
    builder = getattr(ufunc, "gufunc_builder", None)
    dispatcher = builder.nb_func if builder else ufunc._dispatcher
    is_declared = not ufunc.is_dynamic if builder else ufunc._frozen
    declared = [each.signature for each in dispatcher.overloads.values()] if is_declared else []
    options = {
        k: v for k, v in dispatcher.targetoptions.items() if k in ("fastmath", "boundscheck")
    }
    return dispatcher.py_func, options, declared, builder.signature if builder else ""


def parts_of_cfunc(cfunc: Any) -> tuple[Any, dict[str, Any], Any]:
    return cfunc._pyfunc, dict(cfunc._compiler.targetoptions), cfunc._sig


def code_of(result: Any) -> tuple[str, str]:
    """Return a compile result's LLVM text, and the name of its function there."""
    return result.library.get_llvm_str(), result.fndesc.llvm_func_name


def arrays_passed(result: Any, kinds: Sequence[Any]) -> Iterator[tuple[Any, int]]:
    """Yield each array's type, and the position of its data among the LLVM arguments."""
    pending, position = list(kinds), _FIRST_ARGUMENT
    while pending:
        kind = pending.pop(0)
        if isinstance(kind, numba.types.BaseTuple):
            pending[:0] = kind
            continue
        if isinstance(kind, numba.types.Array):
            yield kind, position + _DATA_OF_ARRAY
        position += len(result.target_context.get_arg_packer([kind]).argument_types)


def raise_status(context: Any, builder: Any, code: Any, details: Any) -> None:
    """Emit what sets Python's exception from the status that a kernel returned."""
    status = context.call_conv._get_return_status(builder, code, details)
    context.call_conv.raise_error(builder, context.get_python_api(builder), status)


def finished_module(library: Any) -> Any:
    return library._final_module


def object_code(library: Any) -> bytes:
    return bytes(library._get_compiled_object())


def environment_slots(module: Any) -> list[str]:
    # numba gives each function a slot for its environment, and no other symbol this linkage.
    return [each.name for each in module.global_variables if each.linkage == llvm.Linkage.common]


def holds_objects(slot: str) -> bool:
    environment = lookup_environment(slot)
    return environment is not None and bool(environment.consts)


def allocator_symbols() -> dict[str, int]:
    helpers = _nrt_python.c_helpers.items()
    return {name if name.startswith("_") else f"NRT_{name}": address for name, address in helpers}


def processor() -> Any:
    return cpu_target.target_context.codegen().magic_tuple()


def taught_functions() -> list[tuple[Any, Any]]:
    """Return each implementation that numba has been given, with what it implements."""
    overloads = [(getattr(each, "_overload_func", None), each.key) for each in _typings.functions]
    return overloads + [(function, target) for function, target, _ in _lowerings.functions]


def taught_attributes() -> list[tuple[Any, str]]:
    """Return each implementation of a method or attribute, with its name."""
    overloads = (each for each in _typings.attributes if hasattr(each, "_attr"))
    return [(each._overload_func, each._attr) for each in overloads]
