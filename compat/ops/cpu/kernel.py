"""Compiling a kernel with numba, and refusing one that would give wrong numbers."""

from __future__ import annotations

import dataclasses
import dis
import re
from typing import Any, NamedTuple

import numba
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
_KEEP_TO_NUMBA = "Keep to the Python and NumPy that numba supports, and mark helpers numba.njit."
# By a sign in numba's report.
_ADVICE = (
    (
        r"Untyped global name|module scipy|<module 'scipy",
        "Mark helpers numba.njit. For SciPy or plain Python, use numba.objmode.",
    ),
    (
        r"module jax|<module 'jax|<module '\w*.?jax",
        "A kernel gets NumPy arrays, so write np in place of jnp.",
    ),
    (
        r"getitem\(\w+\(.*Literal\[str\]",
        'A dict arrives as a named tuple: write p.scale in place of p["scale"].',
    ),
    (
        r"array\(\w+, 0d, C\)",
        f"A scalar arrives as an array with no axes: write x[()]. {_KEEP_TO_NUMBA}",
    ),
    (r"Cannot modify readonly|setitem\(readonly", _READ_ONLY_ADVICE),
)


class CompiledKernel(NamedTuple):
    result: Any  # numba's CompileResult.
    code: KernelCode
    can_spread: bool  # Whether rows of a batch may run on several threads at once.
    copied: frozenset[int]  # The inputs that we cannot prove it leaves alone.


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
        advice = _advice(kernel, signature, report)
        raise TypeError(
            f"{name}: numba cannot compile the kernel for "
            f"({', '.join(map(str, signature.argument_types))}). {advice}\n\n{report}"
        ) from error
    returned = result.signature.return_type
    # The old interfaces ignored a returned value, so there a kernel may return its outputs too.
    if returned != types.none and not _may_return(signature, result):
        raise TypeError(
            f"{name}: the kernel returns {returned}, which would be lost. "
            "Write results into the outputs, as in out[...] = value, and return nothing."
        )
    code = KernelCode(*numba_internals.code_of(result))
    copied = _check_arrays(kernel.function, signature, result, code)
    if code.is_parallel and copied:
        # numba hands arrays to a prange loop through memory, where we lose track of them.
        serial = kernel.without_prange()
        plain = serial.compile(signature.argument_types)
        copied = _check_arrays(
            serial.function, signature, plain, KernelCode(*numba_internals.code_of(plain))
        )
    # A prange loop has the cores already, and a C function may not be safe to enter twice.
    return CompiledKernel(result, code, not (code.is_parallel or kernel.opaque), copied)


def _advice(kernel: CapturedKernel, signature: Signature, report: str) -> str:
    writable = tuple(array.copy(readonly=False) for array in signature.inputs)
    try:
        # Every report speaks of read-only arrays, so only a trial tells whether they are the cause.
        kernel.compile(dataclasses.replace(signature, inputs=writable).argument_types)
    except Exception:
        return next((text for sign, text in _ADVICE if re.search(sign, report)), _KEEP_TO_NUMBA)
    return _READ_ONLY_ADVICE


def _may_return(signature: Signature, result: Any) -> bool:
    if signature.form is KernelForm.NAMED:
        return False
    code = KernelCode(*numba_internals.code_of(result))
    arrays = numba_internals.arrays_passed(result, signature.argument_types)
    return not all(code.ignores(data) for array, data in arrays if array.mutable)


def _check_arrays(
    function: Any, signature: Signature, result: Any, code: KernelCode
) -> frozenset[int]:
    """Refuse a sure write to an input, and return the inputs that may be written to."""
    arrays = list(numba_internals.arrays_passed(result, signature.argument_types))
    # numba's types miss some writes, such as those through .flat and np.nditer.
    read_only = [data for array, data in arrays if not array.mutable]
    if numba.config.OPT < 2 or "!dbg" in code.text or not all(map(code.only_reads, read_only)):
        code = code.optimised()
    inputs, outputs = len(signature.inputs), len(signature.outputs)
    first_input = outputs if signature.form.is_grouped else 0
    copied = set()
    for index, (array, data) in enumerate(arrays, -first_input):
        if array.mutable or code.only_reads(data):
            continue
        if code.writes_through(data):
            what = f"input {index}" if index < inputs else "a static array"
            raise TypeError(
                f"{signature.op_name}: the kernel writes to {what}. {_READ_ONLY_ADVICE}"
            )
        copied.add(index)
    for name, index in _named_outputs(function, signature):
        if code.ignores(arrays[index][1]) and _is_only_assigned(function, name):
            raise TypeError(
                f"{signature.op_name}: the kernel assigns to the name {name!r} and never "
                f"writes to that output. Write {name}[...] = value instead."
            )
    return frozenset(copied)


def _named_outputs(function: Any, signature: Signature) -> list[tuple[str, int]]:
    """Return each output that is a parameter by itself, with its place among the arrays."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    if signature.form.is_grouped:
        return [(names[0], 0)] if signature.form is KernelForm.ONE_OUTPUT else []
    outputs = range(len(signature.inputs), len(signature.arrays))
    parameters = (
        range(len(signature.arrays)) if signature.parameters is None else signature.parameters
    )
    return [
        (name, at) for name, at in zip(names, parameters) if isinstance(at, int) and at in outputs
    ]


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
