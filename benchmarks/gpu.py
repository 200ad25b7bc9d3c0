"""Time the example's Pallas kernel against plain JAX, on a GPU."""

from __future__ import annotations

import sys

import jax
import numpy as np

from examples import spiking_network as network

from .timing import race, show

STEPS = 1000


def main() -> None:
    if jax.default_backend() != "gpu":
        sys.exit(
            f"This benchmark needs a GPU, and JAX runs on {jax.default_backend()} here. "
            "Install JAX with CUDA support, and set JAX_PLATFORMS=cuda,cpu."
        )
    compare()


def compare() -> None:
    synapses = network.connect(0)
    with_op = network.compile_run(network.step_with_op, synapses, STEPS, 0)
    plain = {
        "segment_sum": (network.deliver_with_segment_sum, network.as_edges(synapses)),
        "event-driven plain JAX": (network.deliver_in_plain_jax, network.as_rows(synapses)),
    }
    if wrong := network.count_disagreements(np.asarray(with_op()), synapses):
        sys.exit(f"The kernel differs from plain JAX on {wrong} of {STEPS} steps.")
    rivals = [network.simulation(*form, STEPS, 0) for form in plain.values()]
    ours, *baselines = (seconds / STEPS for seconds in race(with_op, *rivals, rounds=7))
    print(f"JAX {jax.__version__} on {jax.devices()[0].device_kind}, per step of the network")
    for name, baseline in zip(plain, baselines):
        print(f"CustomOp {show(ours)}, {name} {show(baseline)}, ratio {ours / baseline:.3g}")


if __name__ == "__main__":
    main()
