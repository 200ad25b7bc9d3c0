"""e3nn-jax: spherical harmonics, tensor products and equivariant layers."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import e3nn_jax as e3nn
import jax
import jax.numpy as jnp


def vectors(count: int, seed: int = 0) -> Any:
    return e3nn.IrrepsArray("1o", jnp.asarray(data(count, 3, seed=seed)))


@step
def spherical_harmonics() -> Numbers:
    harmonics = jax.jit(lambda x: e3nn.spherical_harmonics([1, 2], x, True).array)
    return harmonics(vectors(2)), jax.grad(lambda x: harmonics(x).sum())(vectors(2)).array


@step
def tensor_product() -> Numbers:
    return jax.jit(e3nn.tensor_product)(vectors(2), vectors(2, 1)).array


@step
def random_rotation() -> Numbers:
    first, second = jax.random.split(jax.random.PRNGKey(0))
    x = e3nn.normal("0e + 1o + 2e", first)
    return x.transform_by_matrix(e3nn.rand_matrix(second, ())).array


@step
def linear_and_gate() -> Numbers:
    linear = e3nn.FunctionalLinear("2x0e + 1o", "2x0e + 1o")
    weights = [data(*each.path_shape) for each in linear.instructions]
    x = e3nn.IrrepsArray("2x0e + 1o", jnp.asarray(data(5)))
    return jax.jit(lambda x: e3nn.gate(linear(weights, x)))(x).array


@step
def messages_on_a_graph() -> Numbers:
    points = vectors(5)
    senders, receivers = e3nn.radius_graph(points, 2.5)
    return e3nn.scatter_sum(points[senders] - points[receivers], dst=receivers, output_size=5).array


@step
def signal_on_the_sphere() -> Numbers:
    x = e3nn.IrrepsArray("0e + 1o", jnp.asarray(data(4)))
    signal = e3nn.to_s2grid(x, 6, 7, quadrature="gausslegendre")
    return e3nn.from_s2grid(signal.apply(jnp.square), "0e + 1o + 2e").array


if __name__ == "__main__":
    main()
