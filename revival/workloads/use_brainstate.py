"""brainstate 0.1.0: its compile module, which traces functions that change State."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import brainstate as bst
import brainunit as u
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

XS = data(4)


def accumulator() -> Any:
    total = bst.ShortTermState(jnp.array(1.0))

    def add(x: Array) -> Array:
        total.value = 0.5 * total.value + x
        return total.value

    return total, add


@step
def jit() -> Numbers:
    total, add = accumulator()
    compiled = bst.compile.jit(add)
    nested = bst.compile.jit(lambda x: compiled(x) * compiled(1.0))
    return [compiled(x) for x in XS], nested(2.0), total.value


@step
def for_loop_and_scan() -> Numbers:
    total, add = accumulator()
    looped = bst.compile.for_loop(add, XS)
    return looped, bst.compile.scan(lambda carry, x: (carry + add(x), carry), 0.0, XS), total.value


@step
def branches() -> Numbers:
    total, add = accumulator()
    choices = [add, lambda x: add(-x), lambda x: x]
    return (
        bst.compile.cond(jnp.array(False), *choices[:2], 2.0),
        bst.compile.switch(jnp.array(0), choices, 3.0),
        total.value,
    )


@step
def while_loop() -> Numbers:
    total, add = accumulator()
    count = bst.compile.while_loop(lambda _: total.value < 5.5, lambda i: (add(3.0), i + 1)[1], 0)
    return count, total.value


@step
def make_jaxpr() -> Numbers:
    total, add = accumulator()
    closed, states = bst.compile.make_jaxpr(add)(2.0)
    return jax.core.eval_jaxpr(closed.jaxpr, closed.consts, 2.0, 4.0), len(states), total.value


@step
def gradient_through_a_loop() -> Numbers:
    gain = bst.ParamState(jnp.array(1.5))
    _, add = accumulator()

    def loss() -> Array:
        return bst.compile.for_loop(lambda x: add(gain.value * x) ** 2, XS).sum()

    return bst.augment.grad(loss, gain)()


@step
def train() -> Numbers:
    bst.random.seed(0)
    layer, optimizer = bst.nn.Linear(4, 2), bst.optim.Adam(0.1)
    weights = layer.states(bst.ParamState)
    optimizer.register_trainable_weights(weights)

    @bst.compile.jit
    def update() -> Array:
        x = bst.random.randn(8, 4)
        grads, loss = bst.augment.grad(
            lambda: jnp.mean(layer(x) ** 2), weights, return_value=True
        )()
        optimizer.update(grads)
        return loss

    return [update() for _ in range(4)]


@step
def spiking_neurons() -> Numbers:
    with bst.environ.context(dt=0.1 * u.ms):
        neurons = bst.nn.LIF(2)
        bst.nn.init_all_states(neurons)
        spikes = bst.compile.for_loop(
            lambda _: neurons(jnp.array([1.5, 3.0]) * u.mA), jnp.arange(100)
        )
    return np.argwhere(spikes), neurons.V.value.to_decimal(u.mV)


if __name__ == "__main__":
    main()
