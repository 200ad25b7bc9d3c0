"""equinox: filtered transforms, stateful layers, runtime errors and checkpoints."""

from steps import Numbers, data, main, refuses, step

# isort: split
import tempfile
from pathlib import Path
from typing import Any

import equinox as eqx
import equinox.internal as eqxi
import jax
import jax.numpy as jnp
from jax import Array

X, Y = data(12, 5), data(12, 2, seed=1)


def mlp(seed: int = 0) -> Any:
    return eqx.nn.MLP(5, 2, 6, 2, key=jax.random.PRNGKey(seed))


@step
def train() -> Numbers:
    @eqx.filter_jit
    def update(model: Any) -> Any:
        loss, grads = eqx.filter_value_and_grad(lambda m: jnp.mean((jax.vmap(m)(X) - Y) ** 2))(
            model
        )
        return eqx.apply_updates(model, jax.tree_util.tree_map(lambda g: -0.2 * g, grads)), loss

    model, losses = mlp(), []
    for _ in range(4):
        model, loss = update(model)
        losses.append(loss)
    return losses


@step
def attention_and_convolution() -> Numbers:
    first, second, third = jax.random.split(jax.random.PRNGKey(1), 3)
    x = eqx.nn.Conv1d(3, 3, 2, key=first)(jnp.asarray(X[:3]))
    return eqx.filter_jit(eqx.nn.MultiheadAttention(2, 4, dropout_p=0.2, key=second))(
        x, x, x, key=third
    )


@step
def batch_norm() -> Numbers:
    layer = eqx.nn.BatchNorm(5, axis_name="batch")
    batched = jax.vmap(layer, (0, None), (0, None), axis_name="batch")
    return eqx.filter_jit(batched)(X, eqx.nn.State(layer))[0][0]


@step
def ensemble() -> Numbers:
    keys = jax.random.split(jax.random.PRNGKey(2), 2)
    models = eqx.filter_vmap(lambda key: eqx.nn.MLP(5, 2, 4, 1, key=key))(keys)
    return [each(lambda model: model(X[0]))(models) for each in (eqx.filter_vmap, eqx.filter_pmap)]


@step
def surgery_and_checkpoint() -> Numbers:
    model = eqx.tree_at(lambda model: model.layers[-1].bias, mlp(), jnp.ones(2))
    with tempfile.TemporaryDirectory() as folder:
        eqx.tree_serialise_leaves(Path(folder, "model.eqx"), model)
        restored = eqx.tree_deserialise_leaves(Path(folder, "model.eqx"), mlp(7))
    return restored(X[0]), eqx.tree_equal(model, restored)


@step
def checkpointed_loop() -> Numbers:
    def grow(rate: Array) -> Array:
        return eqxi.while_loop(
            lambda x: x < 9, lambda x: x * rate, jnp.array(1.0), max_steps=12, kind="checkpointed"
        )

    return jax.jit(jax.vmap(jax.value_and_grad(grow)))(jnp.array([1.5, 2.5]))


@step
def runtime_error() -> Numbers:
    root = eqx.filter_jit(lambda x: jnp.sqrt(eqx.error_if(x, x < 0, "negative input")))
    return root(jnp.array(4.0)), refuses(
        Exception, lambda: float(root(jnp.array(-1.0))), "negative input"
    )


if __name__ == "__main__":
    main()
