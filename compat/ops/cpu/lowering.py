"""From a call to a custom call of its native handler."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numba

from ..._dispatch.lowering import int64_constant, is_for_export, tag
from .. import exported
from ..call import Call
from ..layout import Layout, layout_of
from ..options import run_generator
from ..primitive import MOST_CACHED_CALLS
from ..results import Spec
from ..static import Static
from .capture import CapturedKernel
from .conventions import CONVENTION
from .definition import KernelDefinition, check_kernel
from .numba_internals import global_compiler_lock
from .plan import write_plan
from .probe import require_working_release
from .process import shared_handlers
from .registry import handler_name, register_under_former_name
from .signature import read_signature


def lower(op: KernelDefinition, context: Any, operands: Sequence[Any], call: Call) -> list[Any]:
    avals = [*context.avals_in, *context.avals_out]
    if not all(isinstance(size, int) for aval in avals for size in aval.shape):
        raise NotImplementedError(
            f"{op.name}: a CPU kernel cannot be lowered for symbolic shapes. "
            "Export it for concrete shapes."
        )
    inputs = call.row_specs(context.avals_in)
    layout = layout_of(op.name, inputs, call, op.scratch)
    target, plan = _prepare(op, inputs, call, layout)
    operands = [*operands, int64_constant(plan)]
    results = CONVENTION.emit_call(context, target, operands, dict(call.aliases))
    if op.has_side_effect:
        from ..._dispatch.side_effects import keep

        keep(context, results[0])
    if is_for_export(context):
        from ..._dispatch.exporting import allow_export

        allow_export(target)
        tag(results[0], exported.ATTRIBUTE, exported.write_record(op, target, inputs, call, layout))
    return results


def is_registered(target: str) -> bool:
    with global_compiler_lock:
        return target in shared_handlers()


def prepare(op: KernelDefinition, avals: Sequence[Any], call: Call) -> tuple[str, Any]:
    """Return the name of the call's handler, and its plan."""
    inputs = call.row_specs(avals)
    return _prepare(op, inputs, call, layout_of(op.name, inputs, call, op.scratch))


def answers_to(
    op: KernelDefinition, target: str, inputs: Sequence[Spec], call: Call, layout: Layout
) -> bool:
    if _prepare(op, inputs, call, layout)[0] == target:
        return True
    with global_compiler_lock:
        source = _source(op, call.static, _dtypes(inputs, call))
        kernel = CapturedKernel(source, op.boundscheck)
        signature, _ = read_signature(op, kernel.function, inputs, call, layout)
        former = CapturedKernel(source, op.boundscheck, as_in_first_release=True)
        return register_under_former_name(target, kernel, former, signature)


def _prepare(
    op: KernelDefinition, inputs: Sequence[Spec], call: Call, layout: Layout
) -> tuple[str, Any]:
    if numba.config.DISABLE_JIT:
        raise RuntimeError(
            f"{op.name}: NUMBA_DISABLE_JIT is set, but XLA can only call a compiled kernel. "
            "Unset it. To step through a kernel, call it directly on NumPy arrays."
        )
    with global_compiler_lock:
        require_working_release(op.name)
        kernel = _kernel_for(op, call.static, _dtypes(inputs, call))
        signature, static_values = read_signature(op, kernel.function, inputs, call, layout)
        target = handler_name(kernel, signature)
    return target, write_plan(inputs, call.results.specs, static_values, call.batch, layout.scratch)


def _dtypes(inputs: Sequence[Spec], call: Call) -> tuple[Any, ...]:
    return tuple(spec.dtype for spec in (*inputs, *call.results.specs))


def _kernel_for(op: KernelDefinition, static: Static, dtypes: tuple[Any, ...]) -> CapturedKernel:
    key = dtypes if op.by_dtypes else None if op.generator is None else static
    if key not in op.kernel_for_static:
        kernel = CapturedKernel(_source(op, static, dtypes), op.boundscheck)
        if kernel.draws and "seed" not in kernel.names and not op.has_side_effect:
            warnings.warn(
                f"{op.name}: the kernel draws random numbers with no seed. XLA may run it once for "
                "many calls, so that each step of a loop gets the same numbers. Seed it from an "
                "input, or set has_side_effect=True.",
                stacklevel=2,
            )
        if len(op.kernel_for_static) >= MOST_CACHED_CALLS:
            del op.kernel_for_static[next(iter(op.kernel_for_static))]
        op.kernel_for_static[key] = op.kernel_for_content.setdefault(kernel.identity, kernel)
    return op.kernel_for_static[key]


def _source(op: KernelDefinition, static: Static, dtypes: tuple[Any, ...]) -> Any:
    if op.by_dtypes:
        return op.by_dtypes(dtypes)
    source = op.kernel if op.generator is None else _generate(op, static)
    if op.form.is_grouped and not hasattr(source, "py_func"):
        return numba.njit(fastmath=True)(source)  # As brainpy compiled it.
    return source


def _generate(op: KernelDefinition, static: Static) -> Any:
    kernel = run_generator(op.name, "cpu_kernel_generator", op.generator, static.values)
    return check_kernel(op.name, "the result of cpu_kernel_generator", kernel)
