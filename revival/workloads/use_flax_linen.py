"""flax.linen: training, lifted transforms and checkpoints."""

from steps import Numbers, data, main, refuses, step

# isort: split
from typing import Any

import flax
import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from flax.training.train_state import TrainState
from jax import Array

X, Y = data(12, 5), data(12, 2, seed=1)


def key(seed: int = 0) -> Array:
    return jax.random.PRNGKey(seed)


class Regressor(nn.Module):
    width: int = 6

    @nn.compact
    def __call__(self, x: Array, training: bool = False) -> Array:
        x = nn.BatchNorm(use_running_average=not training)(nn.Dense(self.width)(x))
        x = nn.Dropout(0.25, deterministic=not training)(nn.silu(x))
        self.sow("intermediates", "hidden", x)
        return nn.Dense(2)(x)


@step
def train() -> Numbers:
    model = Regressor()
    variables = model.init(key(), X)
    state = TrainState.create(
        apply_fn=model.apply, params=variables["params"], tx=optax.adamw(0.03)
    )

    def loss(params: Any, stats: Any, dropout: Array) -> Any:
        out, new = model.apply(
            {"params": params, "batch_stats": stats},
            X,
            True,
            rngs={"dropout": dropout},
            mutable=["batch_stats"],
        )
        return jnp.mean((out - Y) ** 2), new["batch_stats"]

    gradient = jax.jit(jax.value_and_grad(loss, has_aux=True))
    stats, losses = variables["batch_stats"], []
    for dropout in jax.random.split(key(1), 4):
        (value, stats), grads = gradient(state.params, stats, dropout)
        state = jax.jit(lambda state, grads: state.apply_gradients(grads=grads))(state, grads)
        losses.append(value)
    return losses, stats["BatchNorm_0"]["var"]


@step
def transformer_block() -> Numbers:
    class Block(nn.Module):
        @nn.compact
        def __call__(self, tokens: Array) -> Array:
            x = nn.Embed(7, 4)(tokens)
            x += nn.SelfAttention(2)(nn.LayerNorm()(x), mask=nn.make_causal_mask(tokens))
            return nn.max_pool(nn.Conv(3, (2,))(x), (2,), (2,))

    return jax.jit(Block().init_with_output)(key(), jnp.array([[1, 4, 2, 6]]))[0]


@step
def lifted_transforms() -> Numbers:
    class Cell(nn.Module):
        @nn.compact
        def __call__(self, carry: Array, x: Array) -> Any:
            carry = jnp.tanh(nn.remat(nn.Dense)(5)(carry) + x)
            return carry, carry[0]

    scanned = nn.scan(Cell, variable_broadcast="params", split_rngs={"params": False})()
    ensemble = nn.vmap(nn.Dense, variable_axes={"params": 0}, split_rngs={"params": True})(2)
    return [
        scanned.init_with_output(key(), jnp.zeros(5), X[:4])[0],
        ensemble.init_with_output(key(), X[:2])[0],
        nn.jit(nn.Dense)(2).init_with_output(key(), X[0])[0],
    ]


@step
def checkpoint() -> Numbers:
    saved = flax.serialization.to_bytes(Regressor().init(key(), X))
    restored = flax.serialization.from_bytes(Regressor().init(key(5), X), saved)
    out, sown = Regressor().apply(restored, X[:2], mutable=["intermediates"])
    return out, sown["intermediates"]["hidden"][-1]


@step
def data_parallel() -> Numbers:
    layer = nn.Dense(2)
    params = flax.jax_utils.replicate(layer.init(key(), X))
    mean = jax.pmap(lambda p, x: jax.lax.pmean(layer.apply(p, x).mean(0), "batch"), "batch")
    return flax.jax_utils.unreplicate(mean(params, X.reshape(2, 6, 5)))


@step
def summary_table() -> Numbers:
    table = Regressor().tabulate(key(), X, console_kwargs={"width": 200, "force_terminal": False})
    return table.count("float32[12,6]"), table.count("Dense")


@step
def leak_check() -> Numbers:
    class Leaky(nn.Module):
        @nn.compact
        def __call__(self, x: Array) -> Array:
            layer = nn.Dense(2)
            return jax.lax.map(lambda row: layer(row), x)

    return refuses(flax.errors.JaxTransformError, lambda: Leaky().init(key(), X))


if __name__ == "__main__":
    main()
