"""blackjax: short chains, since long ones magnify rounding errors."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import blackjax
import jax
import jax.numpy as jnp
import optax
from jax import Array


def log_density(x: Array) -> Array:
    return -0.5 * jnp.sum(((x - 1) / jnp.array([1.0, 2.0])) ** 2)


def chain(algorithm: Any) -> Array:
    def move(state: Any, key: Array) -> Any:
        state, _ = algorithm.step(key, state)
        return state, state.position

    keys = jax.random.split(jax.random.PRNGKey(0), 4)
    return jax.lax.scan(move, algorithm.init(jnp.zeros(2)), keys)[1]


@step
def nuts() -> Numbers:
    return chain(blackjax.nuts(log_density, 0.3, jnp.ones(2)))


@step
def hmc_and_mala() -> Numbers:
    return chain(blackjax.hmc(log_density, 0.3, jnp.eye(2), 5)), chain(
        blackjax.mala(log_density, 0.3)
    )


@step
def warm_up() -> Numbers:
    adaptation = blackjax.window_adaptation(blackjax.hmc, log_density, num_integration_steps=2)
    (state, parameters), _ = adaptation.run(jax.random.PRNGKey(1), jnp.zeros(2), 4)
    return state.position, parameters["step_size"]


@step
def variational() -> Numbers:
    algorithm = blackjax.meanfield_vi(log_density, optax.sgd(0.1), 5)
    state, update = algorithm.init(jnp.zeros(2)), jax.jit(algorithm.step)
    for key in jax.random.split(jax.random.PRNGKey(2), 5):
        state, _ = update(key, state)
    return state.mu, state.rho


@step
def diagnostics() -> Numbers:
    draws = data(2, 40).cumsum(1)
    return jax.jit(blackjax.ess)(draws), blackjax.rhat(draws)


if __name__ == "__main__":
    main()
