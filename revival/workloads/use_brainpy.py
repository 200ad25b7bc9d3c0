"""brainpy 2.3 to 2.6: dense spiking models, integrators, training and transforms."""

from steps import Numbers, data, main, step

# isort: split
import tempfile
from typing import Any

import brainpy as bp
import brainpy.math as bm
import jax.numpy as jnp
import numpy as np
from jax import Array


def using(**arguments: Any) -> Any:
    """Before 2.4, a transform must be told which variables it touches."""
    return arguments if bp.__version__.startswith("2.3") else {}


@step
def hodgkin_huxley() -> Numbers:
    cell = bp.neurons.HH(1, V_initializer=bp.init.Constant(-68.0))
    runner = bp.DSRunner(cell, monitors=["V", "spike"], inputs=("input", 6.0), progress_bar=False)
    runner.run(25.0)
    return runner.mon["V"][[10, 120, -1], 0], np.flatnonzero(runner.mon["spike"])


@step
def delayed_network() -> Numbers:
    source = bp.neurons.LIF(12, V_initializer=bm.asarray(4 * data(12)), tau_ref=1.0)
    target = bp.neurons.LIF(4, V_initializer=bp.init.Constant(0.0))
    synapses = bp.synapses.Exponential(
        source,
        target,
        bp.conn.All2All(),
        g_max=bm.asarray(np.abs(data(12, 4))),
        delay_step=4,
        comp_method="dense",
    )
    runner = bp.DSRunner(
        bp.Network(source=source, synapses=synapses, target=target),
        monitors={"spike": target.spike, "V": target.V},
        inputs=[(source.input, 28.0), (target.input, 18.0)],
        progress_bar=False,
    )
    runner.run(40.0)
    return np.argwhere(runner.mon["spike"]), runner.mon["V"][-1]


@step
def integrators() -> Numbers:
    bm.random.seed(1)
    ordinary = bp.odeint(lambda x, t: x * (1 - x), method="exp_auto")
    noisy = bp.sdeint(f=lambda x, t: -x, g=lambda x, t: 0.3)
    ends = []
    for integral in (ordinary, noisy):
        runner = bp.IntegratorRunner(
            integral, monitors=["x"], inits=[0.2], dt=0.1, progress_bar=False
        )
        runner.run(2.0)
        ends.append(runner.mon["x"][-1])
    return ends


@step
def random_numbers() -> Numbers:
    bm.random.seed(5)
    return (
        bm.random.randn(3),
        bm.random.randint(0, 50, 3),
        bm.random.poisson(3.0, 4),
        bp.init.XavierNormal(seed=2)((2, 2)),
    )


@step
def train() -> Numbers:
    with bm.training_environment():
        layer = bp.layers.Dense(4, 2, W_initializer=bm.asarray(data(4, 2)))
    weights, x = layer.train_vars().unique(), data(8, 4, seed=1)
    optimizer = bp.optim.Adam(0.1, train_vars=weights)
    gradient = bm.grad(
        lambda: bp.losses.mean_squared_error(layer(x), x[:, :2]),
        grad_vars=weights,
        return_value=True,
    )

    def update(_: Array) -> Array:
        grads, loss = gradient()
        optimizer.update(grads)
        return loss

    return bm.for_loop(update, jnp.arange(5), **using(child_objs=[gradient, optimizer]))


@step
def control_flow() -> Numbers:
    total = bm.Variable(jnp.ones(1))
    touched = using(dyn_vars=[total])

    def add(x: Array) -> None:
        total.value += x

    def double(*_: Array) -> None:
        total.value *= 2

    branch = bm.jit(lambda x: bm.cond(x > 0, add, double, x, **touched), **touched)
    for x in (2.0, -1.0, 0.5):
        branch(x)
    bm.while_loop(double, lambda: total[0] < 40, (), **touched)
    return total.value


@step
def arrays() -> Numbers:
    x = bm.asarray(data(5))
    x[1] = 3.0
    return (
        bm.clip(x, 0, 2),
        bm.sort(x),
        x.cumsum(),
        jnp.sin(x),
        bm.where(x > 1, x, 0),
        bm.linalg.norm(x),
    )


@step
def checkpoint() -> Numbers:
    with tempfile.TemporaryDirectory() as folder:
        bp.checkpoints.save_pytree(
            f"{folder}/state.bp", {"V": bm.Variable(jnp.asarray(data(3)))}, verbose=False
        )
        return bp.checkpoints.load_pytree(f"{folder}/state.bp")["V"]


if __name__ == "__main__":
    main()
