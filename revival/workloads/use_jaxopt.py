"""jaxopt: solvers, and derivatives of their solutions."""

from steps import Numbers, data, main, step

# isort: split
import jax
import jax.numpy as jnp
import jaxopt
from jax import Array

A, B = data(10, 3), data(10, seed=1)


def ridge(weights: Array, penalty: float) -> Array:
    return jnp.mean((A @ weights - B) ** 2) + penalty * jnp.sum(weights**2)


@step
def lbfgs() -> Numbers:
    start = jax.random.normal(jax.random.PRNGKey(0), (3,))
    return jaxopt.LBFGS(ridge, tol=1e-5, maxiter=40).run(start, 0.1).params


@step
def implicit_gradient() -> Numbers:
    solver = jaxopt.GradientDescent(ridge, tol=1e-6, maxiter=300)
    return jax.jacobian(lambda penalty: solver.run(jnp.zeros(3), penalty).params)(0.1)


@step
def lasso() -> Numbers:
    # With a line search, rounding errors decide where it stops.
    solver = jaxopt.ProximalGradient(ridge, jaxopt.prox.prox_lasso, stepsize=0.1, tol=1e-6)
    return solver.run(jnp.zeros(3), 0.2, 0.0).params


@step
def quadratic_program() -> Numbers:
    objective, constraint = (
        (jnp.asarray(A.T @ A), jnp.asarray(B[:3])),
        (jnp.ones((1, 3)), jnp.ones(1)),
    )
    return (
        jaxopt.EqualityConstrainedQP(tol=1e-6)
        .run(params_obj=objective, params_eq=constraint)
        .params.primal
    )


@step
def roots_and_projections() -> Numbers:
    solver = jaxopt.Bisection(lambda x, c: x**3 - c, 0.0, 3.0, check_bracket=False)
    roots = jax.vmap(lambda c: solver.run(None, c).params)(jnp.array([2.0, 9.0]))
    return roots, jaxopt.projection.projection_simplex(jnp.asarray(B[:4]))


@step
def through_scipy() -> Numbers:
    return jaxopt.ScipyMinimize(fun=ridge, method="BFGS").run(jnp.zeros(3), 0.1).params


if __name__ == "__main__":
    main()
