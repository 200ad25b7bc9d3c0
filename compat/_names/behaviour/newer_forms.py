"""Forms of call that an old name learnt later, with no new keyword to show for it."""

from .kinds import Newer

_UFUNCS = """
    add bitwise_and bitwise_or bitwise_xor logaddexp logaddexp2 logical_and logical_or logical_xor
    maximum minimum multiply negative subtract
"""
_UFUNC_MEMBERS = "accumulate at identity nargs nin nout outer reduce reduceat"

NEWER = (
    *(
        Newer(
            f"{name} as a ufunc",
            what=f"jax.numpy.{name} as a ufunc",
            paths=" ".join(f"jax.numpy.{name}.{member}" for member in _UFUNC_MEMBERS.split()),
            shows=f"jnp.{name}.nout == 1",
        )
        for name in _UFUNCS.split()
    ),
    Newer(
        "gradient with coordinates",
        what="gradient with an array of coordinates",
        paths="jax.numpy.gradient",
        shows="jnp.gradient(jnp.arange(3.0), jnp.arange(3.0)).tolist() == [1, 1, 1]",
    ),
    Newer(
        "size of several axes",
        what="size with a tuple of axes",
        paths="jax.numpy.size",
        shows="jnp.size(jnp.ones((2, 3)), (0, 1)) == 6",
    ),
    Newer(
        "covariances of several fits",
        what="polyfit with cov= and several columns in y",
        paths="jax.numpy.polyfit",
        shows="jnp.polyfit(jnp.arange(4.0), jnp.eye(4, 3), 1, cov=True)[1].shape == (2, 2, 3)",
    ),
    Newer(
        "broadcast that transposes",
        what="broadcast_in_dim with its dimensions out of order",
        paths="jax.lax.broadcast_in_dim",
        shows="jax.lax.broadcast_in_dim(jnp.ones((2, 3)), (3, 2), (1, 0)).shape == (3, 2)",
    ),
    Newer(
        "generalised eigh",
        what="eigh with a second matrix",
        paths="jax.scipy.linalg.eigh",
        shows="import jax.scipy.linalg; len(jax.scipy.linalg.eigh(jnp.eye(2), jnp.eye(2))) == 2",
    ),
)
