"""Batches, threads, in-place updates and a second process."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

import compat
from matrix.releases import load_releases

from .calls import add
from .timing import Row, at_most, race, seconds


@compat.custom_op(out_shapes=lambda x, **_: x)
def spin(x: Any, out: Any, turns: int) -> None:
    value = float(x[0])
    for _ in range(turns):
        value = np.sqrt(value + 1.0)
    out[0] = value


def vmap_rows() -> Iterator[Row]:
    def against_map(function: Callable[..., Any], *rows: Any) -> list[float]:
        mapped = jax.jit(jax.vmap(function))
        looped = jax.jit(lambda *rows: jax.lax.map(lambda row: function(*row), rows))
        np.testing.assert_array_equal(mapped(*rows), looped(*rows))
        return race(lambda: mapped(*rows), lambda: looped(*rows), rounds=101)

    x = jnp.asarray(np.random.default_rng(0).random((10_000, 16), np.float32))
    ours, baseline = against_map(add, x, x + 1)
    limit = 1 if jax.__version__ in [release.jax for release in load_releases()[:-1]] else 0.1
    yield at_most("`vmap` of a tiny op over 10,000 rows, against `lax.map`", ours, baseline, limit)
    ours, baseline = against_map(lambda x: spin(x, turns=20_000), x[:64])
    yield at_most("`vmap` of a slow op over 64 rows, against `lax.map`", ours, baseline, 1)


@compat.custom_op(signature="(),()->()")
def add_cells(x: Any, y: Any, out: Any) -> None:
    out[()] = x[()] + y[()]


def against_builtin() -> Iterator[Row]:
    x, y = jax.device_put(list(np.random.default_rng(0).random((2, 10_000, 16), np.float32)))
    functions = [jax.jit(each) for each in (jax.vmap(add), add_cells, jnp.add)]
    for function in functions:
        np.testing.assert_array_equal(function(x, y), np.asarray(x) + np.asarray(y))
    rows, cells, builtin = race(*(partial(each, x, y) for each in functions), rounds=501)
    yield at_most("`vmap` of a tiny op over 10,000 rows, against `jnp.add`", rows, builtin, 1.2)
    yield at_most("An elementwise `signature` on the same, against `jnp.add`", cells, builtin, 1.2)


def two_threads() -> Iterator[Row]:
    x = jnp.ones(1)
    sample = min(seconds(lambda: spin(x, turns=10**6)) for _ in range(3))
    turns = round(10**6 * 0.1 / sample)

    def call(_: int) -> Any:
        return spin(x, turns=turns).block_until_ready()

    with ThreadPoolExecutor(2) as pool:
        together, in_turn = race(
            lambda: list(pool.map(call, range(2))), lambda: list(map(call, range(2))), rounds=15
        )
    yield at_most("Two 100 ms kernels on two threads, against in turn", together, in_turn, 1 / 1.7)


def aliased_update() -> Iterator[Row]:
    @compat.custom_op(out_shapes=lambda x: x, aliases={0: 0})
    def bump(x: Any, out: Any) -> None:
        out[0] += 1

    steps = 200_000
    run = jax.jit(
        lambda x: jax.lax.scan(lambda x, _: (bump(x), None), x, None, steps)[0], donate_argnums=0
    )

    def on_cells(cells: int) -> Callable[[], Any]:
        state = [jnp.zeros(cells, jnp.int32)]

        def advance() -> Any:
            state[0] = run(state[0])
            return state[0]

        return advance

    large, small = (t / steps for t in race(on_cells(10**7), on_cells(10**3)))
    yield at_most("Aliased update per step, 10 million cells against 1,000", large, small, 1.25)


_FIRST_RESULT = """
import time, jax, jax.numpy as jnp, numba, compat

def kernel(x, y, out):
    for i in range(x.size):
        out[i] = x[i] + y[i]

x = jnp.ones(16).block_until_ready()
start = time.perf_counter()
result = compat.CustomOp("add", kernel, out_shapes=x)(x, x).tolist()
print(time.perf_counter() - start)
assert result == [2] * 16
"""


def second_process() -> Iterator[Row]:
    def first_result(cache: str) -> float:
        environment = {**os.environ, "COMPAT_CACHE_DIR": cache}
        return float(
            subprocess.check_output([sys.executable, "-c", _FIRST_RESULT], env=environment)
        )

    pairs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            pairs.append((first_result(folder), first_result(folder)))
    cold, warm = map(statistics.median, zip(*pairs))
    yield at_most("First result in a second process, against cold", warm, cold, 1 / 3)


MEASURES = [vmap_rows, against_builtin, two_threads, aliased_update, second_process]
