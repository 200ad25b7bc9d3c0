"""optimistix, on lineax: roots, least squares, minima and linear systems."""

from steps import Numbers, data, main, step

# isort: split
import jax
import jax.numpy as jnp
import lineax
import numpy as np
import optimistix as optx
from jax import Array


@step
def root_and_its_gradient() -> Numbers:
    def anomaly(eccentricity: Array) -> Array:
        solver = optx.Newton(1e-5, 1e-5)
        return optx.root_find(
            lambda x, e: x - e * jnp.sin(x) - 1, solver, jnp.array(1.0), eccentricity
        ).value

    return jax.vmap(jax.value_and_grad(anomaly))(jnp.array([0.1, 0.5]))


@step
def curve_fit() -> Numbers:
    t = jnp.linspace(0, 2, 12)
    measured = 2 * jnp.exp(-1.3 * t) + 0.05 * jax.random.normal(jax.random.PRNGKey(0), t.shape)
    solver = optx.LevenbergMarquardt(1e-4, 1e-4)
    return optx.least_squares(
        lambda p, _: p[0] * jnp.exp(-p[1] * t) - measured, solver, jnp.ones(2)
    ).value


@step
def minimise() -> Numbers:
    start = {"x": jnp.array(0.0), "y": jnp.array(0.0)}
    return optx.minimise(
        lambda p, _: (p["x"] - 2) ** 2 + 3 * (p["y"] - p["x"] ** 2) ** 2,
        optx.BFGS(1e-5, 1e-5),
        start,
    ).value


@step
def fixed_point() -> Numbers:
    return optx.fixed_point(
        lambda x, _: jnp.cos(x), optx.FixedPointIteration(1e-5, 1e-5), jnp.array(0.0)
    ).value


@step
def linear_systems() -> Numbers:
    matrix, b = jnp.asarray(data(3, 3) + 3 * np.eye(3)), jnp.asarray(data(3, seed=1))
    function = lineax.FunctionLinearOperator(
        lambda x: matrix.T @ (matrix @ x),
        jax.eval_shape(lambda: b),
        lineax.positive_semidefinite_tag,
    )
    return [
        lineax.linear_solve(lineax.MatrixLinearOperator(matrix), b).value,
        lineax.linear_solve(function, b, lineax.CG(1e-5, 1e-5)).value,
    ]


if __name__ == "__main__":
    main()
