"""objax: training with its variables, transforms and checkpoints."""

from steps import Numbers, data, main, step

# isort: split
import io
from typing import Any

import jax.numpy as jnp
import numpy as np
import objax
from jax import Array

X, LABELS = data(8, 1, 4, 4), np.arange(8) % 3


def network(seed: int = 0) -> Any:
    objax.random.DEFAULT_GENERATOR.seed(seed)
    return objax.nn.Sequential(
        [
            objax.nn.Conv2D(1, 2, 3),
            objax.functional.relu,
            objax.functional.flatten,
            objax.nn.Linear(32, 3),
        ]
    )


@step
def train() -> Numbers:
    net = network()
    optimizer = objax.optimizer.Momentum(net.vars())
    entropy = objax.functional.loss.cross_entropy_logits_sparse
    gradient = objax.GradValues(lambda x: entropy(net(x), LABELS).mean(), net.vars())

    @objax.Function.with_vars(net.vars() + optimizer.vars())
    def update(x: Array) -> Any:
        grads, loss = gradient(x)
        optimizer(0.05, grads)
        return loss

    compiled = objax.Jit(update)
    return [compiled(X) for _ in range(4)]


@step
def batch_norm_and_dropout() -> Numbers:
    norm = objax.nn.BatchNorm2D(1)
    net = objax.nn.Sequential([norm, objax.nn.Dropout(0.7, objax.random.Generator(1))])
    return objax.Jit(objax.ForceArgs(net, training=True))(X)[0, 0], norm.running_var.value.ravel()


@step
def private_gradients() -> Numbers:
    net = network()
    gradient = objax.privacy.dpsgd.PrivateGradValues(
        lambda x: (net(x) ** 2).mean(),
        net.vars(),
        0.5,
        1.0,
        2,
        batch_axis=(0,),
        keygen=objax.random.Generator(2),
    )
    grads, loss = gradient(X)
    return grads[-2], loss


@step
def variables_in_arithmetic() -> Numbers:
    weights = objax.TrainVar(jnp.array([0.5, 2.0]))
    return weights * 3, jnp.exp(weights), jnp.dot(jnp.ones(2), weights)


@step
def data_parallel() -> Numbers:
    net = network()
    parallel = objax.Parallel(net)
    with net.vars().replicate():
        return parallel(X)[::4]


@step
def checkpoint() -> Numbers:
    file, restored = io.BytesIO(), network(5)
    objax.io.save_var_collection(file, network().vars())
    file.seek(0)
    objax.io.load_var_collection(file, restored.vars())
    return restored(X[:2])


if __name__ == "__main__":
    main()
