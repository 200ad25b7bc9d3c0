"""folx: Laplacians in one forward pass through a jaxpr."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import folx
import jax
import jax.numpy as jnp
from jax import Array


def wave_function(x: Array) -> Array:
    weights = jax.random.normal(jax.random.PRNGKey(0), (3, 4))
    return jnp.sum(jnp.tanh(x.reshape(2, 3) @ weights) ** 2)


def laplacian(function: Any, x: Array, sparsity: int = 0) -> Numbers:
    out = jax.jit(folx.forward_laplacian(function, sparsity))(jnp.asarray(x))
    return out.x, out.jacobian.dense_array, out.laplacian


@step
def dense() -> Numbers:
    return laplacian(wave_function, data(6))


@step
def sparse() -> Numbers:
    return laplacian(lambda x: jnp.exp(-jnp.linalg.norm(x.reshape(2, 3), axis=1)).sum(), data(6), 3)


@step
def determinant() -> Numbers:
    return laplacian(lambda x: jnp.linalg.slogdet(jnp.sin(x).reshape(2, 2))[1], data(4))


@step
def batched() -> Numbers:
    each = folx.forward_laplacian(lambda x: jax.nn.softmax(x)[0])
    return folx.batched_vmap(lambda x: each(x).laplacian, 2)(jnp.asarray(data(5, 3)))


@step
def by_a_loop() -> Numbers:
    return folx.LoopLaplacianOperator()(lambda x: jnp.prod(jnp.cos(x)))(jnp.asarray(data(3)))


if __name__ == "__main__":
    main()
