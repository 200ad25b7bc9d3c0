"""Compiling a kernel with numba, and refusing one that would give wrong numbers."""

from __future__ import annotations

import dis
import re
from typing import Any, NamedTuple

from numba import types

from . import numba_internals
from .capture import CapturedKernel
from .definition import KernelForm
from .llvm_text import KernelCode
from .numba_internals import ForceLiteralArg
from .signature import Signature

_READ_ONLY_ADVICE = (
    "Inputs are read-only. Write to an output or a .copy(), or pair the input with an output "
    "through aliases={input: output}."
)

# The ways in which numba lets a kernel write to a read-only array.
_UNTYPED_WRITERS = frozenset(
    (
        "flat",
        "nditer",
        "itemset",
        "dot",
        "fill_diagonal",
        "nan_to_num",
        "ascontiguousarray",
        "asfortranarray",
    )
)


class CompiledKernel(NamedTuple):
    result: Any  # numba's CompileResult.
    code: KernelCode
    can_spread: bool  # Whether rows of a batch may run on several threads at once.


def compile_kernel(kernel: CapturedKernel, signature: Signature) -> CompiledKernel:
    name = signature.op_name
    try:
        result = kernel.compile(signature.argument_types)
    except ForceLiteralArg:
        raise TypeError(
            f"{name}: the kernel needs an argument as a compile-time constant, but static numbers "
            "arrive as data. Close over the value in a cpu_kernel_generator instead."
        ) from None
    except Exception as error:
        report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        raise TypeError(
            f"{name}: numba cannot compile the kernel for "
            f"({', '.join(map(str, signature.argument_types))}). Keep to the Python and NumPy "
            f"that numba supports, and mark helpers numba.njit. {_READ_ONLY_ADVICE}\n\n{report}"
        ) from error
    returned = result.signature.return_type
    # The old interfaces ignored a returned value, so there a kernel may return its outputs too.
    if returned != types.none and not _may_return(signature, result):
        raise TypeError(
            f"{name}: the kernel returns {returned}, which would be lost. "
            "Write results into the outputs, as in out[...] = value, and return nothing."
        )
    code = _check_arrays(kernel.function, signature, result)
    if code.is_parallel and kernel.names & _UNTYPED_WRITERS:
        # numba hands arrays to a prange loop through memory, where we lose track of them.
        serial = kernel.without_prange()
        _check_arrays(serial.function, signature, serial.compile(signature.argument_types))
    # A prange loop has the cores already, and a C function may not be safe to enter twice.
    return CompiledKernel(result, code, can_spread=not (code.is_parallel or kernel.opaque))


def _may_return(signature: Signature, result: Any) -> bool:
    if signature.form is KernelForm.NAMED:
        return False
    code = KernelCode(*numba_internals.code_of(result))
    arrays = numba_internals.arrays_passed(result, signature.argument_types)
    return not all(code.ignores(data) for array, data in arrays if array.mutable)


def _check_arrays(function: Any, signature: Signature, result: Any) -> KernelCode:
    code = KernelCode(*numba_internals.code_of(result))
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    inputs, outputs = len(signature.inputs), len(signature.outputs)
    first_input, named_outputs = 0, range(inputs, min(len(names), inputs + outputs))
    if signature.form.is_grouped:
        first_input, named_outputs = outputs, range(signature.form is KernelForm.ONE_OUTPUT)
    arrays = numba_internals.arrays_passed(result, signature.argument_types)
    for index, (array, data) in enumerate(arrays):
        # numba's types miss some writes, such as those through .flat and np.nditer.
        if not array.mutable and code.writes_through(data):
            position = index - first_input
            what = f"input {position}" if position < inputs else "a static array"
            raise TypeError(
                f"{signature.op_name}: the kernel writes to {what}. {_READ_ONLY_ADVICE}"
            )
        is_unused = index in named_outputs and code.ignores(data)
        if is_unused and _is_only_assigned(function, names[index]):
            raise TypeError(
                f"{signature.op_name}: the kernel assigns to the name {names[index]!r} and never "
                f"writes to that output. Write {names[index]}[...] = value instead."
            )
    return code


def _is_only_assigned(function: Any, name: str) -> bool:
    """Whether the first thing that the function does with a name is to assign to it."""
    for instruction in dis.get_instructions(function):
        # Python 3.13 fuses two operations on variables into one instruction.
        actions = re.findall(r"(LOAD|STORE)_(?:FAST|DEREF)", instruction.opname)
        names = instruction.argval if len(actions) > 1 else [instruction.argval]
        for action, used in zip(actions, names):
            if used == name:
                return action == "STORE"
    return False
