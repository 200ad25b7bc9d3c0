"""diffrax: ordinary and stochastic equations, and gradients through them."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
from jax import Array


def predators(rate: Any, solver: Any = None, **options: Any) -> Array:
    term = diffrax.ODETerm(lambda t, y, rate: jnp.stack([rate - y[1], y[0] - 1]) * y)
    return diffrax.diffeqsolve(
        term,
        solver or diffrax.Dopri5(),
        0.0,
        2.0,
        0.1,
        jnp.array([2.0, 1.0]),
        rate,
        stepsize_controller=diffrax.PIDController(1e-5, 1e-6),
        **options,
    ).ys


@step
def adaptive_steps() -> Numbers:
    return predators(1.5, saveat=diffrax.SaveAt(ts=jnp.linspace(0.5, 2, 4)))


@step
def batched_gradient() -> Numbers:
    return jax.vmap(jax.grad(lambda rate: predators(rate)[-1, 0]))(jnp.array([1.0, 1.5]))


@step
def implicit_solver() -> Numbers:
    return predators(1.5, diffrax.Kvaerno3())


@step
def brownian_motion() -> Numbers:
    path = diffrax.VirtualBrownianTree(0.0, 1.0, 0.01, (), jax.random.PRNGKey(3))
    terms = diffrax.MultiTerm(
        diffrax.ODETerm(lambda t, y, _: 1 - y), diffrax.ControlTerm(lambda t, y, _: 0.4, path)
    )
    return diffrax.diffeqsolve(terms, diffrax.Heun(), 0.0, 1.0, 0.125, 0.0).ys


@step
def interpolation() -> Numbers:
    times = jnp.arange(5.0)
    spline = diffrax.CubicInterpolation(
        times, diffrax.backward_hermite_coefficients(times, jnp.asarray(data(5)))
    )
    return spline.evaluate(1.3), spline.derivative(2.6)


if __name__ == "__main__":
    main()
