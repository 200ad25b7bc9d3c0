"""The native handler: the LLVM code between XLA's call and the numba kernel.

It takes the GIL only once the kernel has failed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from ..._dispatch.native import (
    BYTE,
    INT,
    NULL,
    POINTER,
    VOID,
    WORD,
    call,
    define,
    load_pointers,
    private_global,
    return_if_set,
    while_loop,
)
from . import numba_internals
from .conventions import convention_for
from .kernel import CompiledKernel
from .numba_internals import cgutils, excinfo_ptr_t
from .plan import PlanReader
from .process import PARALLEL_LOCK, REPORT_FAILURE
from .scheduler import HAS_THREADS, define_scheduler
from .signature import Signature

_KEEP_EXCEPTION = "compat_keep_exception"


def build_handler(name: str, kernel: CompiledKernel, signature: Signature) -> Any:
    """Return a finished numba library that exports the handler as ``name``, and nothing else."""
    context = kernel.result.target_context
    library = context.codegen().create_library(name)
    library.enable_object_caching()
    module = library.create_ir_module(name)
    _Handler(module, kernel, signature).define_entry(name)

    linked = llvm.parse_assembly(str(module))
    # numba drops an exception that is raised in a prange loop. Send it to us instead.
    kernel_text = kernel.code.text.replace(f"@{numba_internals.DO_RAISE}(", f"@{_KEEP_EXCEPTION}(")
    linked.link_in(llvm.parse_assembly(kernel_text))
    # Private copies, or the JIT would bind these names to the code from before that change.
    for function in linked.functions:
        if not function.is_declaration and function.name != name:
            function.linkage = "internal"
    library.add_llvm_module(linked)
    library.finalize()
    return library


class _Handler:
    def __init__(self, module: Any, kernel: CompiledKernel, signature: Signature) -> None:
        self._module = module
        self._kernel = kernel
        self._signature = signature
        self._context = kernel.result.target_context
        self._raise = self._define_raise()

    def define_entry(self, name: str) -> None:
        signature = self._signature
        convention = convention_for(signature)
        builder = define(self._module, name, *convention.prototype)
        op_name = signature.op_name.encode() + b"\0"
        op_name = self._context.insert_const_bytes(self._module, op_name)

        def fail(exception: Any, sink: Any) -> Any:
            return call(builder, REPORT_FAILURE, POINTER, [op_name, exception, sink])

        # The plan is the last operand.
        counts = len(signature.inputs) + 1, len(signature.outputs)
        (*inputs, plan), outputs, sink = convention.unpack(
            builder, *counts, dict(signature.aliases), fail
        )
        sizes = self._prepare_outputs(builder, plan, inputs, outputs)
        for source, target in signature.aliases:
            inputs[source] = outputs[target]
        run = self._run_parallel if self._kernel.code.is_parallel else self._run
        exception = run(builder, plan, inputs + outputs)
        with builder.if_then(cgutils.is_not_null(builder, exception), likely=False):
            if sink is NULL:
                # The program goes on, so its results must not pass for numbers: floats are NaN.
                for output, size in zip(outputs, sizes):
                    cgutils.memset(builder, output, size, BYTE(0xFF))
            convention.finish(builder, fail(exception, sink))
        convention.finish(builder, NULL)

    def _prepare_outputs(
        self, builder: Any, plan: Any, inputs: Sequence[Any], outputs: Sequence[Any]
    ) -> list[Any]:
        """Give each output its first value. Return their sizes in bytes."""
        signature, sizes = self._signature, []
        reader = PlanReader(self._context, builder, plan)
        shapes = [reader.next_shape(array) for array in signature.arrays][len(inputs) :]
        sources = {target: inputs[source] for source, target in signature.aliases}
        for index, (output, array, shape) in enumerate(zip(outputs, signature.outputs, shapes)):
            size = builder.mul(reader.rows(), reader.byte_count(array, shape))
            sizes.append(size)
            if index in sources:
                # XLA gives both the same buffer, but that is not ours to rely on.
                with builder.if_then(builder.icmp_unsigned("!=", output, sources[index]), False):
                    cgutils.raw_memmove(builder, output, sources[index], size, 1)
            elif signature.zero_outputs:
                cgutils.memset(builder, output, size, 0)
        return sizes

    def _run(self, builder: Any, plan: Any, buffers: Sequence[Any]) -> Any:
        """Run the kernel on every row. Return the exception that stopped it, or null."""
        reader = PlanReader(self._context, builder, plan)
        rows, arrays = reader.rows(), self._signature.arrays
        exception = cgutils.alloca_once(builder, POINTER)
        with builder.if_else(builder.icmp_signed("==", rows, WORD(1)), likely=True) as (one, many):
            with one:
                shapes, static = self._read_arguments(reader)
                views = list(map(reader.view, arrays, buffers, shapes))
                builder.store(self._call_kernel(builder, views, static), exception)
            with many:
                builder.store(self._run_batch(builder, [plan, *buffers], rows), exception)
        return builder.load(exception)

    def _run_batch(self, builder: Any, buffers: Sequence[Any], rows: Any) -> Any:
        table = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, buffers))
        table = builder.bitcast(table, POINTER.as_pointer())
        run_rows = self._define_rows()
        if HAS_THREADS and self._kernel.can_spread:
            return builder.call(define_scheduler(self._module, run_rows, self._drop), [table, rows])
        return builder.call(run_rows, [table, WORD(0), rows])

    def _read_arguments(self, reader: PlanReader) -> tuple[list[Any], list[Any]]:
        shapes = [reader.next_shape(array) for array in self._signature.arrays]
        return shapes, [reader.next_static(kind) for kind in self._signature.static]

    def _drop(self, builder: Any, exception: Any) -> None:
        python = self._context.get_python_api(builder)
        with builder.if_then(cgutils.is_not_null(builder, exception), likely=False):
            gil = python.gil_ensure()
            python.decref(exception)
            python.gil_release(gil)

    def _run_parallel(self, builder: Any, plan: Any, buffers: Sequence[Any]) -> Any:
        """Run a kernel with prange loops, one such kernel at a time.

        numba's workqueue layer aborts when it is entered twice, and the loop's threads need a
        place for their exception that no other call is using.
        """
        kept = self._define_keep_exception()
        lock = ir.GlobalVariable(self._module, BYTE, PARALLEL_LOCK)
        call(builder, "PyThread_acquire_lock", INT, [lock, INT(1)])
        own = self._run(builder, plan, buffers)
        from_loop = builder.load(kept)
        builder.store(NULL, kept)
        call(builder, "PyThread_release_lock", VOID, [lock])
        is_loop_sound = cgutils.is_null(builder, from_loop)
        self._drop(builder, builder.select(is_loop_sound, NULL, own))
        return builder.select(is_loop_sound, own, from_loop)

    def _define_keep_exception(self) -> Any:
        """Define what a prange loop calls, with the GIL held, in place of raising."""
        kept = private_global(self._module, "compat_kept_exception", NULL)
        builder = define(self._module, _KEEP_EXCEPTION, VOID, [POINTER])
        python = self._context.get_python_api(builder)
        python.raise_object(builder.function.args[0])
        exception = _take_exception(builder, python)
        replaced = builder.load(kept)
        builder.store(exception, kept)
        python.decref(replaced)
        builder.ret_void()
        return kept

    def _define_rows(self) -> Any:
        """Define ``rows([plan, *buffers], begin, end)``, which returns an exception or null."""
        arrays = self._signature.arrays
        builder = define(self._module, "compat_rows", POINTER, [POINTER.as_pointer(), WORD, WORD])
        builder.function.attributes.add("noinline")
        table, begin, end = builder.function.args
        plan, *buffers = load_pointers(builder, builder.bitcast(table, POINTER), 1 + len(arrays))
        reader = PlanReader(self._context, builder, plan)
        shapes, static = self._read_arguments(reader)
        inner_size, inner_strides = reader.level(WORD(0), len(arrays))

        row = cgutils.alloca_once_value(builder, begin)
        with while_loop(builder, lambda: builder.icmp_signed("<", builder.load(row), end)):
            # Each pass covers what is left of one run of the innermost level.
            first = builder.load(row)
            starts, inner_index = _locate_row(builder, reader, first, buffers)
            stop = builder.add(first, builder.sub(inner_size, inner_index))
            stop = builder.select(builder.icmp_signed("<", stop, end), stop, end)
            with cgutils.for_range(builder, builder.sub(stop, first)) as loop:
                views = [
                    reader.view(array, builder.gep(start, [builder.mul(loop.index, stride)]), shape)
                    for array, start, stride, shape in zip(arrays, starts, inner_strides, shapes)
                ]
                return_if_set(builder, self._call_kernel(builder, views, static))
            builder.store(stop, row)
        builder.ret(NULL)
        return builder.function

    def _arguments(self, builder: Any, views: list[Any], static: list[Any]) -> list[Any]:
        signature, kinds = self._signature, self._kernel.result.fndesc.argtypes
        if signature.form.is_grouped:
            count = len(signature.inputs)
            groups = signature.grouped(views[:count], views[count:], static)
            return [
                self._context.make_tuple(builder, kind, group) if is_tuple else group[0]
                for kind, (group, is_tuple) in zip(kinds, groups)
            ]
        if (star := signature.star_index) is not None:
            return [*views[:star], self._context.make_tuple(builder, kinds[star], views[star:])]
        return views + static

    def _call_kernel(self, builder: Any, views: list[Any], static: list[Any]) -> Any:
        """Return the kernel's exception, or null."""
        context, described = self._context, self._kernel.result.fndesc
        arguments = self._arguments(builder, views, static)
        prototype = context.call_conv.get_function_type(described.restype, described.argtypes)
        kernel = cgutils.get_or_insert_function(self._module, prototype, self._kernel.code.entry)
        status, returned = context.call_conv.call_function(
            builder, kernel, described.restype, described.argtypes, arguments
        )
        if context.data_model_manager[described.restype].contains_nrt_meminfo():
            with builder.if_then(status.is_ok):
                context.nrt.decref(builder, described.restype, returned)
        exception = cgutils.alloca_once(builder, POINTER)
        builder.store(NULL, exception)
        with builder.if_then(status.is_error, likely=False):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            builder.call(self._raise, [status.code, status.excinfoptr])
            builder.store(_take_exception(builder, python), exception)
            python.gil_release(gil)
        return builder.load(exception)

    def _define_raise(self) -> Any:
        """Define what sets Python's exception from a kernel's status.

        It is a function of its own because numba's code for this can return early.
        """
        builder = define(self._module, "compat_raise", VOID, [INT, excinfo_ptr_t])
        builder.function.attributes.add("noinline")
        numba_internals.raise_status(self._context, builder, *builder.function.args)
        builder.ret_void()
        return builder.function


def _locate_row(
    builder: Any, reader: PlanReader, row: Any, buffers: Sequence[Any]
) -> tuple[list[Any], Any]:
    """Return where a row starts in each buffer, and its index in the innermost level."""
    starts = [cgutils.alloca_once_value(builder, buffer) for buffer in buffers]
    rest = cgutils.alloca_once_value(builder, row)
    depth = cgutils.alloca_once_value(builder, WORD(0))
    inner_index = cgutils.alloca_once_value(builder, WORD(0))
    # Row 0, and so every call outside vmap, needs no division.
    with while_loop(builder, lambda: cgutils.is_not_null(builder, builder.load(rest))):
        level = builder.load(depth)
        size, strides = reader.level(level, len(buffers))
        index = builder.urem(builder.load(rest), size)
        with builder.if_then(cgutils.is_null(builder, level)):
            builder.store(index, inner_index)
        for start, stride in zip(starts, strides):
            builder.store(builder.gep(builder.load(start), [builder.mul(index, stride)]), start)
        builder.store(builder.udiv(builder.load(rest), size), rest)
        builder.store(builder.add(level, WORD(1)), depth)
    return [builder.load(start) for start in starts], builder.load(inner_index)


def _take_exception(builder: Any, python: Any) -> Any:
    """Clear Python's pending exception, and return a reference to it."""
    kind, exception, traceback = slots = [
        cgutils.alloca_once_value(builder, NULL) for _ in range(3)
    ]
    call(builder, "PyErr_Fetch", VOID, slots)
    call(builder, "PyErr_NormalizeException", VOID, slots)
    python.decref(builder.load(kind))
    python.decref(builder.load(traceback))
    # Null would read as success.
    is_lost = cgutils.is_null(builder, builder.load(exception))
    return builder.select(is_lost, python.make_none(), builder.load(exception))
