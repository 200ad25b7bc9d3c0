"""flax.nnx: stateful modules under its own transforms."""

from steps import Numbers, data, main, refuses, step

# isort: split
from typing import Any

import flax
import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jax import Array

X, Y = data(12, 5), data(12, 2, seed=1)


class Regressor(nnx.Module):
    def __init__(self, rngs: nnx.Rngs) -> None:
        self.first, self.last = nnx.Linear(5, 6, rngs=rngs), nnx.Linear(6, 2, rngs=rngs)
        self.norm, self.drop = nnx.BatchNorm(6, rngs=rngs), nnx.Dropout(0.25, rngs=rngs)

    def __call__(self, x: Array) -> Array:
        return self.last(self.drop(nnx.silu(self.norm(self.first(x)))))


@step
def train() -> Numbers:
    model = Regressor(nnx.Rngs(0))
    optimizer, metric = nnx.Optimizer(model, optax.adam(0.03)), nnx.metrics.Average()

    @nnx.jit
    def update(model: Any, optimizer: Any, metric: Any) -> Array:
        loss, grads = nnx.value_and_grad(lambda model: jnp.mean((model(X) - Y) ** 2))(model)
        optimizer.update(grads)
        metric.update(values=loss)
        return loss

    losses = [update(model, optimizer, metric) for _ in range(4)]
    return losses, metric.compute(), model.norm.var.value


@step
def attention() -> Numbers:
    layer = nnx.MultiHeadAttention(2, 4, decode=False, rngs=nnx.Rngs(1))
    return nnx.jit(lambda layer, x: layer(x))(layer, data(1, 3, 4))


@step
def scan_over_layers() -> Numbers:
    keys = jax.random.split(jax.random.key(0), 3)
    layers = nnx.vmap(lambda key: nnx.Linear(5, 5, rngs=nnx.Rngs(key)))(keys)

    @nnx.scan
    def forward(x: Array, layer: Any) -> Any:
        return jnp.tanh(layer(x)), x.sum()

    return forward(jnp.asarray(X[0]), layers)


@step
def checkpoint() -> Numbers:
    saved = flax.serialization.to_bytes(
        jax.tree.leaves(nnx.state(Regressor(nnx.Rngs(0)), nnx.Param))
    )
    model = Regressor(nnx.Rngs(9))
    leaves, structure = jax.tree.flatten(nnx.state(model, nnx.Param))
    nnx.update(model, structure.unflatten(flax.serialization.from_bytes(leaves, saved)))
    model.eval()
    return model(X[:2])


@step
def sharded_parameters() -> Numbers:
    init = nnx.with_partitioning(nnx.initializers.lecun_normal(), (None, "model"))

    @nnx.jit
    def build() -> Any:
        layer = nnx.Linear(5, 4, kernel_init=init, rngs=nnx.Rngs(0))
        state = nnx.state(layer)
        nnx.update(layer, jax.lax.with_sharding_constraint(state, nnx.get_partition_spec(state)))
        return layer

    with jax.sharding.Mesh(np.array(jax.devices()), ("model",)):
        layer = build()
        return layer(X[0]), layer.kernel.value.addressable_shards[0].data.shape


def leak_check() -> Numbers:
    layer = nnx.Linear(5, 2, rngs=nnx.Rngs(0))

    def overwrite(x: Array) -> None:
        layer.bias.value = x

    return refuses(Exception, lambda: jax.jit(overwrite)(jnp.ones(2)), "different trace level")


# 0.10.4 ships with this check turned off.
if flax.__version__ != "0.10.4":
    step(leak_check)


if __name__ == "__main__":
    main()
