"""The Vogels-Abbott COBA network, with each step in one event-driven CustomOp.

4,000 conductance-based neurons with 2% connectivity, in steps of 0.1 ms. Parameters are those
of Vogels and Abbott (2005), J. Neurosci. 25(46), with a constant drive to every neuron.
"""

from __future__ import annotations

import argparse
import importlib.util
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

import compat

NEURONS, EXCITATORY, CONNECTIVITY = 4000, 3200, 0.02
# Milliseconds, millivolts, and conductances in units of the leak.
STEP, MEMBRANE_TAU, REFRACTORY_STEPS = 0.1, 20.0, 50
REST, THRESHOLD, DRIVE = -60.0, -50.0, 20.0
# One row for the excitatory synapses and one for the inhibitory.
REVERSAL = np.array([[0.0], [-80.0]], np.float32)
WEIGHT = np.array([[0.6], [6.7]], np.float32)
DECAY = np.exp(-STEP / np.array([[5.0], [10.0]], np.float32))
TOLERANCE = 1e-5  # The op adds weights one at a time, so it rounds differently.


class Synapses(NamedTuple):
    """In CSR form: neuron i reaches targets[starts[i]:starts[i + 1]]."""

    starts: Any
    targets: Any


class State(NamedTuple):
    voltage: Any
    conductance: Any
    resting: Any  # Steps until the neuron can fire again.
    spikes: Any


def count_arrivals_on_gpu(excitatory: int, interpret: bool = False) -> Callable[..., Any]:
    """One program per neuron. One that fired adds to its targets' counts, 128 at a time."""
    from compat import pallas as pl  # Here, so that the CPU needs no Pallas.

    lanes = 128

    def kernel(spikes: Any, starts: Any, targets: Any, _zeros: Any, counts: Any) -> None:
        source = pl.program_id(0)

        @pl.when(spikes[source] != 0)
        def _() -> None:
            first, end = starts[source], starts[source + 1]
            kind = (source >= excitatory).astype(jnp.int32)

            def deliver(start: Any) -> Any:
                synapses = start + jnp.arange(lanes, dtype=start.dtype)
                real = synapses < end
                reached = pl.load(targets, synapses, mask=real, other=0)
                pl.atomic_add(counts, (kind, reached), 1.0, mask=real)
                return start + lanes

            jax.lax.while_loop(lambda start: start < end, deliver, first)

    def count(spikes: Any, starts: Any, targets: Any) -> Any:
        zeros = jnp.zeros((2, spikes.size), "f4")
        if targets.size == 0:  # Pallas takes no empty array.
            return zeros
        return pl.pallas_call(
            kernel,
            jax.ShapeDtypeStruct(zeros.shape, zeros.dtype),
            grid=spikes.size,
            input_output_aliases={3: 0},  # Or the counts would start undefined.
            compiler_params=pl.CompilerParams(num_warps=2),
            interpret=interpret,
        )(spikes.astype(jnp.int32), starts, targets, zeros)

    return count


@compat.custom_op(
    out_shapes=lambda spikes, *_, **__: jax.ShapeDtypeStruct((2, spikes.size), "f4"),
    gpu_kernel_generator=count_arrivals_on_gpu,
)
def count_arrivals(spikes: Any, starts: Any, targets: Any, counts: Any, excitatory: int) -> None:
    """Count the spikes of each kind that reach each neuron. A silent neuron costs one test."""
    for source in range(spikes.size):
        if spikes[source]:
            kind = 0 if source < excitatory else 1
            for synapse in range(starts[source], starts[source + 1]):
                counts[kind, targets[synapse]] += 1


def deliver_with_op(spikes: Any, synapses: Synapses) -> Any:
    return count_arrivals(spikes, *synapses, excitatory=EXCITATORY)


def deliver_with_segment_sum(spikes: Any, edges: tuple[Any, Any]) -> Any:
    sources, slots = edges
    counts = jax.ops.segment_sum(
        spikes.astype(jnp.float32)[sources], slots, 2 * NEURONS, mode="promise_in_bounds"
    )
    return counts.reshape(2, NEURONS)


def deliver_in_plain_jax(spikes: Any, rows: Any) -> Any:
    """Be event-driven with no op: scatter the rows of the neurons that fired, a batch at a time.

    `jnp.nonzero` would cost more than the rest of the step, so we search 32 neurons to a word.
    """
    batch = 16
    shifts = jnp.arange(32, dtype=jnp.uint32)
    words = (spikes.reshape(-1, 32).astype(jnp.uint32) << shifts).sum(1, dtype=jnp.uint32)
    fired = jax.lax.population_count(words).astype(jnp.int32)
    through = jnp.cumsum(fired)

    def deliver_batch(carry: tuple[Any, Any]) -> tuple[Any, Any]:
        first, counts = carry
        ranks = first + jnp.arange(batch)
        word = (through[:-1] <= ranks[:, None]).sum(1)
        # The spike's bit is the number of places that have no more than its rank up to them.
        rank_in_word = (ranks - through[word] + fired[word]).astype(jnp.uint32)
        up_to = jax.lax.population_count(words[word, None] << shifts[::-1])
        bit = (up_to <= rank_in_word[:, None]).sum(1)
        slots = rows[jnp.where(ranks < through[-1], 32 * word + bit, NEURONS)]
        return first + batch, counts.at[slots.ravel()].add(1.0, mode="drop")

    start = 0, jnp.zeros(2 * NEURONS, "f4")
    _, counts = jax.lax.while_loop(lambda carry: carry[0] < through[-1], deliver_batch, start)
    return counts.reshape(2, NEURONS)


def connect(seed: int) -> Synapses:
    random = np.random.default_rng(seed)
    rows = [np.flatnonzero(random.random(NEURONS) < CONNECTIVITY) for _ in range(NEURONS)]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return Synapses(starts, np.concatenate(rows).astype(np.int32))


def as_edges(synapses: Synapses) -> tuple[Any, Any]:
    """Return each synapse's source, and its cell in the flattened counts."""
    sources = np.repeat(np.arange(NEURONS, dtype=np.int32), np.diff(synapses.starts))
    return sources, (synapses.targets + NEURONS * (sources >= EXCITATORY)).astype(np.int32)


def as_rows(synapses: Synapses) -> np.ndarray:
    """Return each neuron's cells in the flattened counts, padded with one that is out of range.

    A last row of padding alone fills up a batch.
    """
    sources, slots = as_edges(synapses)
    columns = np.arange(sources.size) - synapses.starts[sources]
    rows = np.full((NEURONS + 1, columns.max() + 1), 2 * NEURONS, np.int32)
    rows[sources, columns] = slots
    return rows


def initial_state(seed: int) -> State:
    voltage = np.random.default_rng([seed, 1]).normal(-55.0, 2.0, NEURONS).astype(np.float32)
    quiet = np.zeros((2, NEURONS), "f4"), np.zeros(NEURONS, "i4"), np.zeros(NEURONS, bool)
    return State(voltage, *quiet)


def advance(state: State, arrivals: Any) -> State:
    """Take one step, given the count of spikes of each kind that reach each neuron."""
    voltage, conductance, resting, _ = state
    conductance = conductance * DECAY + WEIGHT * arrivals
    synaptic = conductance * (REVERSAL - voltage)
    current = REST - voltage + DRIVE + synaptic[0] + synaptic[1]
    voltage = jnp.where(resting > 0, REST, voltage + STEP / MEMBRANE_TAU * current)
    spikes = voltage >= THRESHOLD
    resting = jnp.where(spikes, REFRACTORY_STEPS, jnp.maximum(resting - 1, 0))
    return State(jnp.where(spikes, REST, voltage), conductance, resting, spikes)


def step_by(deliver: Callable[[Any, Any], Any]) -> Callable[[State, Any], State]:
    return lambda state, synapses: advance(state, deliver(state.spikes, synapses))


@compat.custom_op(
    out_shapes=lambda state, synapses: [state],
    aliases={0: 0},  # The state is updated in place.
    reference=lambda state, synapses: [step_by(deliver_with_op)(state, synapses)],  # For a GPU.
)
def whole_step(before: State, synapses: Synapses, state: State) -> None:
    """Do what `advance` and `count_arrivals` do, with no array between them."""
    voltage, conductance, resting, spikes = state
    for kind in range(2):
        decay = DECAY[kind, 0]
        for i in range(voltage.size):
            conductance[kind, i] *= decay

    words = spikes.view(np.uint64)  # One test passes over eight silent neurons.
    for word in range(words.size):
        if words[word]:
            for source in range(8 * word, 8 * word + 8):
                if spikes[source]:
                    kind = 0 if source < EXCITATORY else 1
                    first, end = synapses.starts[source], synapses.starts[source + 1]
                    weight = WEIGHT[kind, 0]
                    for target in synapses.targets[first:end]:
                        conductance[kind, np.uint32(target)] += weight  # Unsigned, so no wrapping.

    rest, drive, rate = np.float32(REST), np.float32(DRIVE), np.float32(STEP / MEMBRANE_TAU)
    for i in range(voltage.size):
        now, wait = voltage[i], resting[i]
        current = rest - now + drive + conductance[0, i] * (REVERSAL[0, 0] - now)
        current += conductance[1, i] * (REVERSAL[1, 0] - now)
        now = rest if wait > 0 else now + rate * current
        fires = now >= np.float32(THRESHOLD)
        voltage[i], spikes[i] = rest if fires else now, fires
        resting[i] = np.int32(REFRACTORY_STEPS) if fires else max(np.int32(wait - 1), np.int32(0))


def step_with_op(state: State, synapses: Synapses) -> State:
    return whole_step(state, synapses)[0]


def compile_run(
    take_step: Callable[[State, Any], State], synapses: Any, steps: int, seed: int
) -> Callable[[], Any]:
    """Compile a run. Calling the result returns the spikes, as booleans by step and neuron.

    Each call records over the last one's spikes, since fresh memory costs as much as the op.
    """

    def run(raster: Any, state: State, synapses: Any) -> Any:
        def step(index: Any, carry: tuple[Any, State]) -> tuple[Any, State]:
            state = take_step(carry[1], synapses)
            return jax.lax.dynamic_update_index_in_dim(carry[0], state.spikes, index, 0), state

        return jax.lax.fori_loop(0, steps, step, (raster, state))[0]

    raster = jnp.zeros((steps, NEURONS), bool).block_until_ready()
    inputs = jax.device_put((initial_state(seed), synapses))
    compiled = jax.jit(run, donate_argnums=0).lower(raster, *inputs).compile()

    def simulate() -> Any:
        nonlocal raster
        raster = compiled(raster, *inputs).block_until_ready()
        return raster

    return simulate


def simulation(
    deliver: Callable[[Any, Any], Any], synapses: Any, steps: int, seed: int
) -> Callable[[], Any]:
    """As `compile_run`, with the neurons in plain JAX and this way to deliver their spikes."""
    return compile_run(step_by(deliver), synapses, steps, seed)


def timed(run: Callable[[], Any]) -> tuple[np.ndarray, float]:
    start = time.perf_counter()
    spikes = run()
    return np.asarray(spikes), time.perf_counter() - start


def count_disagreements(spikes: np.ndarray, synapses: Synapses) -> int:
    """Deliver the same spikes in each way.

    Two whole runs would be no test: the network is chaotic, and XLA may round each differently.
    """

    @jax.jit
    def compare(spikes: Any, synapses: Synapses, edges: Any, rows: Any) -> Any:
        def differs(row: Any) -> Any:
            ours = deliver_with_op(row, synapses)
            others = [deliver_with_segment_sum(row, edges), deliver_in_plain_jax(row, rows)]
            return (ours != jnp.stack(others)).any()

        return jax.lax.map(differs, spikes).sum()

    return int(compare(spikes, synapses, as_edges(synapses), as_rows(synapses)))


def largest_step_error(synapses: Synapses, steps: int, seed: int) -> float:
    """Step from each state of a run in both ways. Return the largest relative difference."""

    @jax.jit
    def compare(state: State, synapses: Synapses, rows: Any) -> Any:
        def step(state: State, _: None) -> tuple[State, Any]:
            ours, plain = step_with_op(state, synapses), step_by(deliver_in_plain_jax)(state, rows)
            # Rounding may decide a spike only where the other voltage is at the threshold.
            is_tie = jnp.isclose(jnp.maximum(ours.voltage, plain.voltage), THRESHOLD, 1e-6)
            is_tie &= ours.spikes != plain.spikes
            errors = [abs(1.0 * a - b) / (1.0 + abs(1.0 * b)) for a, b in zip(ours, plain)]
            return ours, jnp.stack([jnp.where(is_tie, 0, error).max() for error in errors]).max()

        return jax.lax.scan(step, state, None, length=steps)[1].max()

    return float(compare(initial_state(seed), synapses, as_rows(synapses)))


def save_raster(spikes: np.ndarray, path: Path) -> None:
    from matplotlib.figure import Figure

    steps, neurons = np.nonzero(spikes)
    figure = Figure(figsize=(10, 5), layout="constrained")
    axes = figure.subplots()
    colours = np.where(neurons < EXCITATORY, "tab:blue", "tab:red")
    axes.scatter(steps * STEP, neurons, s=0.6, c=colours, linewidths=0)
    axes.set(xlabel="time (ms)", ylabel="neuron", xlim=(0, len(spikes) * STEP), ylim=(0, NEURONS))
    axes.set_title("COBA network: excitatory in blue, inhibitory in red")
    figure.savefig(path, dpi=150)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duration", type=float, default=1000.0, help="in ms (default: 1000)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="save a raster plot")
    arguments = parser.parse_args()
    if not STEP <= arguments.duration <= 60_000:
        parser.error(f"--duration must be from {STEP} to 60000 ms, since every spike is kept")
    if arguments.seed < 0:
        parser.error("--seed must not be negative")
    if arguments.plot and not importlib.util.find_spec("matplotlib"):
        parser.error("--plot needs matplotlib: pip install matplotlib")
    if arguments.plot and arguments.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        parser.error("--plot takes a .png, .pdf or .svg file")
    if arguments.plot and not arguments.plot.parent.is_dir():
        parser.error(f"--plot: the folder {arguments.plot.parent} does not exist")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    steps, seed = round(arguments.duration / STEP), arguments.seed
    synapses = connect(seed)
    print(
        f"JAX {jax.__version__}: {NEURONS} neurons, {synapses.targets.size} synapses, {steps} steps"
    )

    spikes, with_op = timed(compile_run(step_with_op, synapses, steps, seed))
    print(f"CustomOp:  {with_op:7.3f} s, firing rate {spikes.mean() * 1000 / STEP:.1f} Hz")
    plain_spikes, plain = timed(simulation(deliver_in_plain_jax, as_rows(synapses), steps, seed))
    print(f"Plain JAX: {plain:7.3f} s, firing rate {plain_spikes.mean() * 1000 / STEP:.1f} Hz")
    print(f"The op is {plain / with_op:.1f} times as fast as event-driven plain JAX.")

    checked = min(steps, 1000)
    if not (error := largest_step_error(synapses, checked, seed)) < TOLERANCE:
        sys.exit(f"A step of the op differs from plain JAX by {error:.1g} of its value.")
    print(f"The op equals plain JAX on the spikes of {checked} steps.")
    if arguments.plot:
        save_raster(spikes, arguments.plot)
        print(f"Saved {arguments.plot}")


if __name__ == "__main__":
    main()
