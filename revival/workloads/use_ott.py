"""ott-jax: optimal transport between point clouds."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array
from ott.geometry import pointcloud
from ott.problems.linear import linear_problem
from ott.problems.quadratic import quadratic_problem
from ott.solvers.linear import sinkhorn
from ott.solvers.quadratic import gromov_wasserstein
from ott.tools import k_means, sinkhorn_divergence, soft_sort

X, Y = data(6, 2), data(5, 2, seed=1)


def transport(x: Array) -> Any:
    geometry = pointcloud.PointCloud(jnp.asarray(x), jnp.asarray(Y), epsilon=0.5)
    return sinkhorn.Sinkhorn(threshold=1e-5)(linear_problem.LinearProblem(geometry))


@step
def coupling() -> Numbers:
    out = jax.jit(transport)(X)
    return out.reg_ot_cost, out.matrix[0], out.converged


@step
def implicit_gradient() -> Numbers:
    return jax.jit(jax.grad(lambda x: transport(x).matrix[0, 1]))(X)


@step
def divergence() -> Numbers:
    return jax.jit(
        lambda x, y: (
            sinkhorn_divergence.sinkhorn_divergence(
                pointcloud.PointCloud, x, y, epsilon=0.5
            ).divergence
        )
    )(X, Y)


@step
def gromov() -> Numbers:
    problem = quadratic_problem.QuadraticProblem(
        *(pointcloud.PointCloud(jnp.asarray(x)) for x in (X, Y))
    )
    return jax.jit(gromov_wasserstein.GromovWasserstein(epsilon=20.0))(problem).reg_gw_cost


@step
def soft_ranks() -> Numbers:
    return jax.jit(soft_sort.ranks)(X[:, 0])


@step
def clusters() -> Numbers:
    return k_means.k_means(
        jnp.asarray(data(30, 2)), 3, n_init=1, rng=jax.random.PRNGKey(1)
    ).centroids


if __name__ == "__main__":
    main()
