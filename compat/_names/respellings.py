"""Spellings of JAX's own that serve for one another, beyond those that share an entry."""

_TREE = "flatten leaves structure transpose unflatten"
_API = """
    ShapeDtypeStruct checkpoint custom_gradient custom_jvp custom_vjp device_count device_get
    device_put devices disable_jit eval_shape grad hessian jacfwd jacobian jacrev jit jvp linearize
    linear_transpose local_device_count local_devices make_jaxpr pmap remat value_and_grad vjp vmap
"""

# Each takes every call of the first, if the call passes no keyword that it lacks.
SUCCESSORS = {
    **{f"jax.tree_{name}": f"jax.tree_util.tree_{name}" for name in _TREE.split()},
    **{f"jax.api.{name}": f"jax.{name}" for name in _API.split()},
    "jax.treedef_is_leaf": "jax.tree_util.treedef_is_leaf",
    "jax.core.get_aval": "jax.typeof",
    "jax.experimental.maps.Mesh": "jax.sharding.Mesh",
    "jax.experimental.PartitionSpec": "jax.sharding.PartitionSpec",
    "jax.experimental.pjit.NamedSharding": "jax.sharding.NamedSharding",
    "jax.sharding.XLACompatibleSharding": "jax.sharding.Sharding",
}
# These take only their first argument by position.
SUCCESSORS_BY_KEYWORD = {"jax.experimental.shard_map.shard_map": "jax.shard_map"}
DROPPED_KEYWORDS = {"jax.shard_map": ("auto", "check_rep")}

_QUANTILES = "nanpercentile nanquantile percentile quantile"
# Pairs of names for one keyword.
KEYWORDS = {
    "jax.numpy.clip": [("a_min", "min"), ("a_max", "max")],
    "jax.numpy.reshape": [("newshape", "shape")],
    "jax.numpy.linalg.matrix_rank": [("tol", "rtol")],
    "jax.numpy.linalg.pinv": [("rcond", "rtol")],
    "jax.shard_map": [("check_rep", "check_vma")],
    **{f"jax.numpy.{name}": [("interpolation", "method")] for name in _QUANTILES.split()},
}

# The modules that `import jax` loads, on every release that has them.
LOADED_WITH_JAX = frozenset(
    f"jax.{name}"
    for name in """
        core custom_derivatives debug dtypes errors image lax lax.linalg nn numpy numpy.fft
        numpy.linalg profiler random sharding stages tree tree_util typing
    """.split()  # noqa: SIM905
) | {"jax"}
