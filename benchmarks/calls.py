"""What one op costs, beside C++, numba and plain JAX."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np
from numba.core import event

import compat
from examples import spiking_network as network

from .cpp_handler import cpp_add
from .timing import Row, at_most, import_times, race, scan_of


def add_kernel(x: Any, y: Any, out: Any) -> None:
    for i in range(x.size):
        out[i] = x[i] + y[i]


add = compat.CustomOp("add", add_kernel, out_shapes=lambda x, y, **_: x)


def scan_step() -> Iterator[Row]:
    steps = 100_000
    ours, cpp = (t / steps for t in race(scan_of(add, steps), scan_of(cpp_add(), steps), rounds=61))
    met = ours <= max(1.25 * cpp, cpp + 10e-9)
    yield Row("Tiny op per `scan` step, against C++", ours, cpp, "at most 1.25, or +10 ns", met)


def long_kernel() -> Iterator[Row]:
    def count_positive(x: Any, out: Any) -> None:
        count = 0
        for i in range(x.size):
            count += x[i] > 0
        out[0] = count

    # It only reads 64 MB, so a copy of the input would more than double its time.
    x = jnp.asarray(np.random.default_rng(0).random(2**24, np.float32))
    same_memory, out = np.asarray(x), np.zeros(1, np.int32)
    op, direct = (
        compat.CustomOp("count", count_positive, out_shapes=out),
        numba.njit(count_positive),
    )
    ours, baseline = race(lambda: op(x), lambda: direct(same_memory, out), rounds=201)
    yield at_most("Long kernel on 64 MB, against numba", ours, baseline, 1.05)


def eager_call() -> Iterator[Row]:
    x, calls, builtin = jnp.ones(16, "f4"), 2000, jax.jit(jnp.add)

    def repeat(function: Callable[..., Any], **static: Any) -> Callable[[], Any]:
        def run() -> Any:
            for _ in range(calls):
                result = function(x, x, **static)
            return result

        return run

    plain, keyword, baseline = (
        t / calls for t in race(repeat(add), repeat(add, alpha=2.0), repeat(builtin))
    )
    yield at_most("Eager call, against jitted `jnp.add`", plain, baseline, 1.5)
    yield at_most("The same with a static keyword", keyword, baseline, 1.5)


def new_shape() -> Iterator[Row]:
    def at_new_shapes(function: Callable[..., Any]) -> Callable[[], Any]:
        arrays = (np.ones(size, np.float32) for size in itertools.count(100))
        return lambda: function(*[next(arrays)] * 2)

    add(*[np.ones(1, np.float32)] * 2)
    with event.install_recorder("numba:compile") as compiles:
        ours, baseline = race(at_new_shapes(add), at_new_shapes(jax.jit(jnp.add)))
    met = ours <= 1.5 * baseline and not compiles.buffer
    yield Row("First call at a new shape", ours, baseline, "at most 1.5, no numba compile", met)


def spiking_network() -> Iterator[Row]:
    synapses, steps = network.connect(seed=0), 5000
    forms = [
        (network.step_with_op, synapses),
        (network.step_by(network.deliver_in_plain_jax), network.as_rows(synapses)),
    ]
    runs = [network.compile_run(*form, steps, seed=0) for form in forms]
    if not network.largest_step_error(synapses, 1000, seed=0) < network.TOLERANCE:
        raise RuntimeError("The op and plain JAX take different steps.")
    ours, plain = (time / steps for time in race(*runs, rounds=15))
    yield at_most("Network step, against event-driven plain JAX", ours, plain, 1 / 6)


def import_time() -> Iterator[Row]:
    ours, baseline = import_times("compat")
    yield at_most("`import compat`, against `import jax`", ours, baseline, 0.05)


MEASURES = [scan_step, long_kernel, eager_call, new_shape, spiking_network, import_time]
