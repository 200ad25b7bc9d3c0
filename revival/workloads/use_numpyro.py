"""numpyro: sampling, variational inference and effect handlers."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist
import numpyro.infer.autoguide
import numpyro.infer.inspect
from jax import Array
from numpyro import infer
from numpyro.contrib.control_flow import scan

X = data(10)
Y = 2 * X + 0.5 * data(10, seed=1)


def regression(y: Any = None) -> None:
    slope = numpyro.sample("slope", dist.Normal(0, 3))
    noise = numpyro.sample("noise", dist.HalfNormal(1))
    with numpyro.plate("points", len(X)):
        numpyro.sample("y", dist.Normal(slope * X, noise), obs=y)


@step
def nuts() -> Numbers:
    # A short chain with a fixed step, since adaptation magnifies rounding errors.
    kernel = infer.NUTS(regression, step_size=0.05, adapt_step_size=False, max_tree_depth=4)
    chain = infer.MCMC(kernel, num_warmup=2, num_samples=5, progress_bar=False)
    chain.run(jax.random.PRNGKey(0), Y)
    return chain.get_samples()


@step
def variational() -> Numbers:
    guide = infer.autoguide.AutoNormal(regression)
    svi = infer.SVI(regression, guide, numpyro.optim.Adam(0.05), infer.TraceMeanField_ELBO())
    result = svi.run(jax.random.PRNGKey(1), 20, Y, progress_bar=False)
    return result.losses[::5], result.params


@step
def prior_predictive() -> Numbers:
    return infer.Predictive(regression, num_samples=2)(jax.random.PRNGKey(2))["y"][:, :3]


@step
def samplers() -> Numbers:
    families = (
        dist.Gamma(2.0, 1.0),
        dist.Poisson(20.0),
        dist.Dirichlet(jnp.ones(3)),
        dist.Binomial(30, 0.4),
        dist.Categorical(jnp.array([0.2, 0.3, 0.5])),
    )
    return [family.sample(jax.random.PRNGKey(3), (3,)) for family in families]


@step
def log_densities() -> Numbers:
    normal = dist.MultivariateNormal(jnp.zeros(2), jnp.array([[2.0, 0.5], [0.5, 1.0]]))
    joint, _ = infer.util.log_density(regression, (Y,), {}, {"slope": 1.5, "noise": 0.7})
    return joint, normal.log_prob(data(3, 2)), dist.TruncatedNormal(low=0.0).log_prob(0.5)


@step
def time_series() -> Numbers:
    def move(level: Array, _: None) -> Any:
        level = numpyro.sample("level", dist.Normal(0.9 * level, 1))
        return level, level

    with numpyro.handlers.seed(rng_seed=4):
        return scan(move, 0.0, None, length=4)[1]


@step
def dependencies() -> Numbers:
    """This follows values through the model's jaxpr."""
    found = infer.inspect.get_dependencies(regression, (Y,))["prior_dependencies"]
    return {site: len(parents) for site, parents in found.items()}


if __name__ == "__main__":
    main()
