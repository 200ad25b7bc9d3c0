"""From a call to a custom call of its native handler."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numba

from ..._dispatch.lowering import int64_constant, is_for_export, tag
from .. import exported
from ..call import Call
from ..options import run_generator
from ..primitive import MOST_CACHED_CALLS
from ..static import Static
from .capture import CapturedKernel
from .conventions import CONVENTION
from .definition import KernelDefinition, check_kernel
from .numba_internals import global_compiler_lock
from .plan import write_plan
from .probe import require_working_release
from .process import shared_handlers
from .registry import handler_name
from .signature import read_signature


def lower(op: KernelDefinition, context: Any, operands: Sequence[Any], call: Call) -> list[Any]:
    avals = [*context.avals_in, *context.avals_out]
    if not all(isinstance(size, int) for aval in avals for size in aval.shape):
        raise NotImplementedError(
            f"{op.name}: a CPU kernel cannot be lowered for symbolic shapes. "
            "Export it for concrete shapes."
        )
    target, plan = prepare(op, context.avals_in, call)
    results = CONVENTION.emit_call(context, target, [*operands, int64_constant(plan)], op.aliases)
    if is_for_export(context):
        from ..._dispatch.exporting import allow_export

        allow_export(target)
        record = exported.write_record(op, target, call.row_specs(context.avals_in), call)
        tag(results[0], exported.ATTRIBUTE, record)
    return results


def is_registered(target: str) -> bool:
    with global_compiler_lock:
        return target in shared_handlers()


def prepare(op: KernelDefinition, avals: Sequence[Any], call: Call) -> tuple[str, Any]:
    """Return the name of the call's handler, and its plan."""
    if numba.config.DISABLE_JIT:
        raise RuntimeError(
            f"{op.name}: NUMBA_DISABLE_JIT is set, but XLA can only call a compiled kernel. "
            "Unset it. To step through a kernel, call it directly on NumPy arrays."
        )
    inputs = call.row_specs(avals)
    with global_compiler_lock:
        require_working_release(op.name)
        kernel = _kernel_for(op, call.static)
        signature, static_values = read_signature(op, kernel.function, inputs, call)
        target = handler_name(kernel, signature)
    return target, write_plan(inputs, call.results.specs, static_values, call.batch)


def _kernel_for(op: KernelDefinition, static: Static) -> CapturedKernel:
    key = None if op.generator is None else static
    if key not in op.kernel_for_static:
        source = op.kernel if op.generator is None else _generate(op, static)
        if op.form.is_grouped and not hasattr(source, "py_func"):
            source = numba.njit(fastmath=True)(source)  # As brainpy compiled it.
        kernel = CapturedKernel(source, op.boundscheck)
        if len(op.kernel_for_static) >= MOST_CACHED_CALLS:
            del op.kernel_for_static[next(iter(op.kernel_for_static))]
        op.kernel_for_static[key] = op.kernel_for_content.setdefault(kernel.identity, kernel)
    return op.kernel_for_static[key]


def _generate(op: KernelDefinition, static: Static) -> Any:
    kernel = run_generator(op.name, "cpu_kernel_generator", op.generator, static.values)
    return check_kernel(op.name, "the result of cpu_kernel_generator", kernel)
