"""The LLVM code that spreads a batch's rows over cores, once they prove to be worth it.

What a row costs is unknown at compile time. So the calling thread starts alone and times its
rows, and starts threads only if enough work is left. A process-wide count of spare cores keeps
concurrent calls from starting more threads than there are cores.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from ..._dispatch.native import (
    INT,
    NULL,
    POINTER,
    WORD,
    call,
    define,
    least,
    private_global,
    return_if_set,
    while_loop,
)
from .numba_internals import cgutils
from .process import SPARE_CORES

HAS_THREADS = os.name == "posix"

# Starting and joining a thread takes some tens of microseconds.
_LEAST_WORK_NS = 300_000
_LEAST_SAMPLE_NS = 10_000
_SAMPLE_GROWTH = 32
_CHUNKS_PER_THREAD = 8
_MOST_THREADS = 256

# What the threads of one call share: the buffers, the next row, the end, and rows per chunk.
_JOB = ir.LiteralStructType([POINTER.as_pointer(), WORD, WORD, WORD])
_BUFFERS, _NEXT, _END, _CHUNK = range(4)


def define_scheduler(module: Any, run_rows: Any, drop: Callable[[Any, Any], None]) -> Any:
    """Define ``(buffers, rows)``, which returns an exception or null, as ``run_rows`` does.

    ``run_rows(buffers, begin, end)`` runs a range. ``drop(builder, exception)`` releases one.
    """
    spread = _define_spread(module, _define_worker(module, run_rows), drop)
    # What this handler's last batch took. With few, slow rows there is no time for a sample.
    last_cost = private_global(module, "compat_last_batch_ns", WORD(0))
    builder = define(module, "compat_schedule", POINTER, [POINTER.as_pointer(), WORD])
    builder.function.attributes.add("noinline")
    buffers, rows = builder.function.args
    done = cgutils.alloca_once_value(builder, WORD(0))
    step = cgutils.alloca_once_value(builder, WORD(1))
    remembered = builder.load_atomic(last_cost, "monotonic", 8)
    is_large = cgutils.alloca_once_value(builder, _exceeds(builder, remembered, _LEAST_WORK_NS))
    start = _now(builder)
    cost = cgutils.alloca_once_value(builder, WORD(0))

    def is_left() -> Any:
        return builder.icmp_signed("<", builder.load(done), rows)

    with while_loop(builder, lambda: builder.and_(is_left(), builder.not_(builder.load(is_large)))):
        begin = builder.load(done)
        end = least(builder, builder.add(begin, builder.load(step)), rows)
        return_if_set(builder, builder.call(run_rows, [buffers, begin, end]))
        builder.store(end, done)
        builder.store(builder.mul(builder.load(step), WORD(_SAMPLE_GROWTH)), step)
        elapsed = builder.sub(_now(builder), start)
        builder.store(elapsed, cost)
        left = _scale(builder, elapsed, builder.sub(rows, end), end)
        is_sure = _exceeds(builder, elapsed, _LEAST_SAMPLE_NS)
        builder.store(builder.and_(is_sure, _exceeds(builder, left, _LEAST_WORK_NS)), is_large)

    with builder.if_then(is_left()):
        return_if_set(builder, builder.call(spread, [buffers, builder.load(done), rows, cost]))
    builder.store_atomic(builder.load(cost), last_cost, "monotonic", 8)
    builder.ret(NULL)
    return builder.function


def _define_spread(module: Any, worker: Any, drop: Callable[[Any, Any], None]) -> Any:
    """Define ``(buffers, begin, end, cost*)``. It adds an estimate of the work to ``cost``."""
    parameters = [POINTER.as_pointer(), WORD, WORD, WORD.as_pointer()]
    builder = define(module, "compat_spread", POINTER, parameters)
    buffers, begin, end, cost = builder.function.args
    rows = builder.sub(end, begin)

    spare = ir.GlobalVariable(module, WORD, SPARE_CORES)
    wanted = least(builder, builder.sub(rows, WORD(1)), WORD(_MOST_THREADS))
    offered = builder.atomic_rmw("sub", spare, wanted, "monotonic")
    taken = least(builder, wanted, builder.select(_exceeds(builder, offered, 0), offered, WORD(0)))
    builder.atomic_rmw("add", spare, builder.sub(wanted, taken), "monotonic")

    chunks = builder.mul(builder.add(taken, WORD(1)), WORD(_CHUNKS_PER_THREAD))
    chunk = builder.add(builder.sdiv(rows, chunks), WORD(1))
    job = cgutils.alloca_once_value(
        builder, cgutils.make_anonymous_struct(builder, [buffers, begin, end, chunk])
    )
    job = builder.bitcast(job, POINTER)

    threads = cgutils.alloca_once(builder, POINTER, size=_MOST_THREADS)
    started = cgutils.alloca_once_value(builder, WORD(0))
    with cgutils.for_range(builder, taken):
        # If a thread cannot start, the others take its rows.
        slot = builder.gep(threads, [builder.load(started)])
        refused = call(builder, "pthread_create", INT, [slot, NULL, worker, job])
        is_running = builder.zext(cgutils.is_null(builder, refused), WORD)
        builder.store(builder.add(builder.load(started), is_running), started)

    start = _now(builder)
    failure = cgutils.alloca_once_value(builder, builder.call(worker, [job]))
    work = builder.mul(
        builder.sub(_now(builder), start), builder.add(builder.load(started), WORD(1))
    )
    builder.store(builder.add(builder.load(cost), work), cost)

    theirs = cgutils.alloca_once_value(builder, NULL)
    with cgutils.for_range(builder, builder.load(started)) as loop:
        call(
            builder, "pthread_join", INT, [builder.load(builder.gep(threads, [loop.index])), theirs]
        )
        with builder.if_then(cgutils.is_not_null(builder, builder.load(theirs)), likely=False):
            drop(builder, builder.load(failure))
            builder.store(builder.load(theirs), failure)
    builder.atomic_rmw("add", spare, taken, "monotonic")
    builder.ret(builder.load(failure))
    return builder.function


def _define_worker(module: Any, run_rows: Any) -> Any:
    """Define a thread's body: it takes chunks of a job until none is left, or one fails."""
    builder = define(module, "compat_worker", POINTER, [POINTER])
    builder.function.attributes.add("noinline")
    job = builder.bitcast(builder.function.args[0], _JOB.as_pointer())
    buffers, end, chunk = (
        builder.load(cgutils.gep_inbounds(builder, job, 0, i)) for i in (_BUFFERS, _END, _CHUNK)
    )
    next_row = cgutils.gep_inbounds(builder, job, 0, _NEXT)
    begin = cgutils.alloca_once(builder, WORD)

    def take_chunk() -> Any:
        builder.store(builder.atomic_rmw("add", next_row, chunk, "monotonic"), begin)
        return builder.icmp_signed("<", builder.load(begin), end)

    with while_loop(builder, take_chunk):
        stop = least(builder, builder.add(builder.load(begin), chunk), end)
        failure = builder.call(run_rows, [buffers, builder.load(begin), stop])
        with builder.if_then(cgutils.is_not_null(builder, failure), likely=False):
            builder.store_atomic(end, next_row, "monotonic", 8)
            builder.ret(failure)
    builder.ret(NULL)
    return builder.function


def _now(builder: Any) -> Any:
    """Return the time in nanoseconds."""
    timespec = cgutils.alloca_once(builder, WORD, size=2)
    call(builder, "clock_gettime", INT, [INT(time.CLOCK_MONOTONIC), timespec])
    seconds, nanoseconds = (builder.load(builder.gep(timespec, [INT(i)])) for i in range(2))
    return builder.add(builder.mul(seconds, WORD(10**9)), nanoseconds)


def _scale(builder: Any, value: Any, numerator: Any, denominator: Any) -> Any:
    """Return ``value * numerator / denominator``, which would overflow as integers."""
    a, b, c = (builder.sitofp(x, ir.DoubleType()) for x in (value, numerator, denominator))
    scaled, limit = builder.fdiv(builder.fmul(a, b), c), ir.DoubleType()(1e18)
    return builder.fptosi(
        builder.select(builder.fcmp_ordered("<", scaled, limit), scaled, limit), WORD
    )


def _exceeds(builder: Any, value: Any, limit: int) -> Any:
    return builder.icmp_signed(">", value, WORD(limit))
