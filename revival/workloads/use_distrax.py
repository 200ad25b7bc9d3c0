"""distrax: distributions and bijectors."""

from steps import Numbers, data, main, step

# isort: split
import distrax
import jax
import jax.numpy as jnp
from jax import Array


def key() -> Array:
    return jax.random.PRNGKey(0)


@step
def samples() -> Numbers:
    families = distrax.Normal(1.0, 2.0), distrax.Categorical(logits=data(4)), distrax.Beta(2.0, 3.0)
    return [family.sample_and_log_prob(seed=key(), sample_shape=3) for family in families]


@step
def divergences() -> Numbers:
    p = distrax.MultivariateNormalDiag(jnp.zeros(2), jnp.array([1.0, 2.0]))
    q = distrax.MultivariateNormalFullCovariance(jnp.ones(2), jnp.array([[2.0, 0.5], [0.5, 1.0]]))
    return jax.jit(lambda p, q: (p.kl_divergence(q), q.entropy()))(p, q)


@step
def spline_flow() -> Numbers:
    def likelihood(knots: Array) -> Array:
        spline = distrax.RationalQuadraticSpline(knots, -3.0, 3.0)
        return distrax.Transformed(distrax.Normal(0.0, 1.0), spline).log_prob(data(5)).sum()

    return jax.jit(jax.value_and_grad(likelihood))(data(7, seed=1))


@step
def inverse_from_a_jaxpr() -> Numbers:
    return distrax.Lambda(lambda x: jnp.tanh(2 * x + 1)).inverse_and_log_det(jnp.array([0.2, 0.7]))


@step
def hidden_markov_model() -> Numbers:
    model = distrax.HMM(
        distrax.Categorical(probs=jnp.array([0.5, 0.5])),
        distrax.Categorical(probs=jnp.array([[0.8, 0.2], [0.3, 0.7]])),
        distrax.Normal(jnp.array([-1.0, 1.0]), jnp.ones(2)),
    )
    return model.viterbi(jnp.asarray(data(6) - 1)), model.forward(jnp.asarray(data(6)))[0]


@step
def with_tensorflow_probability() -> Numbers:
    from tensorflow_probability.substrates import jax as tfp

    squashed = distrax.Transformed(tfp.distributions.Normal(0.0, 1.0), tfp.bijectors.Sigmoid())
    return squashed.sample(seed=key(), sample_shape=2), squashed.log_prob(0.3)


if __name__ == "__main__":
    main()
