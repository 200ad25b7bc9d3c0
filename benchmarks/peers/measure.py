"""Time compat and one peer in turns, in that peer's environment.

`python -m benchmarks.peers.measure NAME FILE` writes the rows to FILE as JSON.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import jax
import numpy as np

from compat.brainpy import event, sparse

from ..calls import add
from ..sparse import SIZE, Product, prepared, race_in_bursts, random_matrix
from ..timing import race, scan_of
from . import adapters, products
from .adapters import Add
from .catalog import NATIVE_STEPS, Peer, select_peers
from .rows import EVENTS, NEW_SHAPE, NEW_SHAPE_EAGER, SCAN_STEP, SPARSE

SHAPES = 11


def scan_step(rival: Add, steps: int) -> list[float]:
    ours, theirs = race(scan_of(add, NATIVE_STEPS), scan_of(rival, steps), rounds=41)
    return [ours / NATIVE_STEPS, theirs / steps]


def new_shape(*functions: Add, first_size: int) -> list[float]:
    """Return each function's median time to a result at a shape that it has not seen."""
    random = np.random.default_rng(0)
    # The extra shape is the warm-up, which pays for whatever is compiled only once.
    sizes = range(first_size, first_size + SHAPES + 1)
    pairs = [tuple(jax.device_put(list(random.random((2, n), np.float32)))) for n in sizes]
    results: list[tuple[Any, Any, Any]] = []

    def at_next_shape(function: Add) -> Callable[[], Any]:
        unseen = iter(pairs)

        def call() -> Any:
            x, y = next(unseen)
            total = function(x, y)
            results.append((x, y, total))
            return total

        return call

    times = race(*map(at_next_shape, functions), rounds=SHAPES)
    for x, y, total in results:
        if not np.array_equal(total, np.asarray(x) + np.asarray(y)):
            raise RuntimeError(f"A sum of shape {x.shape} is wrong.")
    return times


def sparse_products(plain: Product, by_events: Product) -> Iterator[tuple[str, list[float]]]:
    matrix, random = random_matrix(), np.random.default_rng(1)
    vector = random.random(SIZE, np.float32)
    runs = [prepared(each, matrix, vector, False) for each in (sparse.csrmv, plain)]
    yield SPARSE, race_in_bursts(*runs)
    for rate, measure in EVENTS.items():
        events = random.random(SIZE) < rate
        runs = [prepared(each, matrix, events, True) for each in (event.csrmv, by_events)]
        yield measure, race_in_bursts(*runs)


def timings(peer: Peer) -> Iterator[tuple[str, list[float]]]:
    rival = getattr(adapters, peer.name)()
    yield SCAN_STEP, scan_step(rival, peer.steps)
    yield NEW_SHAPE, new_shape(jax.jit(add), jax.jit(rival), first_size=100)
    if peer.compiles_each_shape:
        yield NEW_SHAPE_EAGER, new_shape(add, rival, first_size=200)
    if hasattr(products, peer.name):
        yield from sparse_products(*getattr(products, peer.name)())


def main(name: str, file: str) -> None:
    (peer,) = select_peers([name])
    version = metadata.version(peer.package) if peer.package else "-"
    rows = [(measure, version, jax.__version__, *times) for measure, times in timings(peer)]
    Path(file).write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
