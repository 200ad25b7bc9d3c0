"""oryx: its own transformations of jaxprs, and probabilistic programs."""

from steps import Numbers, main, step

# isort: split
import jax
import jax.numpy as jnp
import oryx
from jax import Array
from oryx.core import ppl


def model(key: Array) -> Array:
    first, second = jax.random.split(key)
    mean = ppl.random_variable(oryx.distributions.Normal(0.0, 1.0), name="mean")(first)
    return ppl.random_variable(oryx.distributions.Normal(mean, 0.5), name="x")(second)


@step
def inverse() -> Numbers:
    def forward(x: Array) -> Array:
        return jnp.exp(2 * x) + 1

    return oryx.core.inverse(forward)(3.0), oryx.core.ildj(forward)(3.0)


@step
def harvest() -> Numbers:
    def tagged(x: Array) -> Array:
        return oryx.core.sow(jnp.sin(x), tag="probe", name="inner") ** 2

    return oryx.core.reap(jax.jit(tagged), tag="probe")(1.0), oryx.core.plant(tagged, tag="probe")(
        {"inner": 3.0}, 1.0
    )


@step
def joint_sample() -> Numbers:
    return ppl.joint_sample(model)(jax.random.PRNGKey(0))


@step
def log_density() -> Numbers:
    def log_normal(key: Array) -> Array:
        return jnp.exp(ppl.random_variable(oryx.distributions.Normal(0.0, 1.0))(key))

    return ppl.log_prob(log_normal)(2.0), ppl.joint_log_prob(model)({"mean": 0.2, "x": 0.5})


if __name__ == "__main__":
    main()
