"""Calls that are valid on both sides of a release, and give other results."""

from .kinds import Changed

CHANGED = [
    Changed(
        "random stream",
        since="0.5.0",
        what="A seed gives other random numbers.",
        paths="jax.random.split jax.random.normal jax.random.uniform",
        shows="jax.random.split(jax.random.PRNGKey(0))[0].tolist() == [4146024105, 967050713]",
        by="like.streams:THREEFRY",
    ),
    Changed(
        "batched solve",
        since="0.5.0",
        what="linalg.solve takes a right-hand side with one axis fewer than the matrices as a "
        "matrix, and no longer as a batch of vectors.",
        paths="jax.numpy.linalg.solve",
        shows="jnp.linalg.solve(np.stack([np.eye(2)] * 2), np.ones((2, 2))).shape == (2, 2)",
        by="like.linear_algebra:BATCHED_SOLVE",
    ),
]
