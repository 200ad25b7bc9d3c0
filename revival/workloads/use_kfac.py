"""kfac-jax: finding layers in a jaxpr, and their curvature."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import kfac_jax
from jax import Array

BATCH = data(16, 3), data(16, 2, seed=1)


def start() -> Any:
    return [
        (jnp.asarray(data(*shape, seed=2)) / 2, jnp.zeros(shape[1])) for shape in ((3, 4), (4, 2))
    ]


def loss(params: Any, batch: Any) -> Array:
    (w1, b1), (w2, b2) = params
    predicted = jnp.dot(jnp.tanh(jnp.dot(batch[0], w1) + b1), w2) + b2
    kfac_jax.register_squared_error_loss(predicted, batch[1])
    return jnp.mean(jnp.sum((predicted - batch[1]) ** 2, -1))


@step
def train() -> Numbers:
    optimizer = kfac_jax.Optimizer(jax.value_and_grad(loss), l2_reg=0.0, multi_device=False)
    params, losses = start(), []
    state = optimizer.init(params, jax.random.PRNGKey(0), BATCH)
    for key in jax.random.split(jax.random.PRNGKey(1), 3):
        params, state, stats = optimizer.step(
            params, state, key, batch=BATCH, learning_rate=0.2, momentum=0.5, damping=0.1
        )
        losses.append(stats["loss"])
    return losses


@step
def exact_curvature() -> Numbers:
    curvature = kfac_jax.ImplicitExactCurvature(loss)
    return jax.jit(lambda params: curvature.multiply_ggn((params, BATCH), params))(start())[1]


@step
def layers_found() -> Numbers:
    estimator = kfac_jax.BlockDiagonalCurvature(loss)
    estimator.init(jax.random.PRNGKey(0), (start(), BATCH), None, None, None)
    return estimator.block_dims, ["Dense" in type(block).__name__ for block in estimator.blocks]


if __name__ == "__main__":
    main()
