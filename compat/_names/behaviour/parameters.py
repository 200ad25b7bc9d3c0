"""The primitives whose parameters the census lists."""

_UNARY = "cbrt cos exp expm1 log log1p logistic rsqrt sin sqrt tan tanh"

# By primitive: a function of a float32 matrix of 2 by 2, which makes one equation of it.
CALLS = {
    **{name: f"jax.lax.{name}" for name in _UNARY.split()},
    "broadcast_in_dim": "lambda x: jax.lax.broadcast(x, (2,))",
    "cond": "lambda x: jax.lax.cond(x[0, 0] > 0, jax.lax.sin, jax.lax.cos, x)",
    "conv_general_dilated": "lambda x: jax.lax.conv(x[None], x[None], (1,), 'SAME')",
    "convert_element_type": "lambda x: x.astype('int32')",
    "dot_general": "lambda x: jax.lax.dot(x, x)",
    "gather": "lambda x: x[np.array([1, 0])]",
    "iota": "lambda x: jax.lax.iota('int32', 2)",
    "jit": "jax.jit(lambda x: -x)",
    "mul": "lambda x: jax.lax.mul(x, x)",
    "reduce_max": "lambda x: x.max()",
    "reduce_min": "lambda x: x.min()",
    "reduce_sum": "lambda x: x.sum()",
    "reshape": "lambda x: x.reshape(4)",
    "scan": "lambda x: jax.lax.scan(lambda carry, row: (carry, -row), 0.0, x)",
    "top_k": "lambda x: jax.lax.top_k(x, 1)",
}
# These came later, and an old call means these values.
ADDED = {
    "accuracy": None,
    "is_stable": True,
    "out_dtype": None,
    "out_sharding": None,
    "sharding": None,
}


def sample(primitive: str) -> str:
    """An expression, given `jax` and `np`, for the parameters of such an equation."""
    equations = f"jax.make_jaxpr({CALLS[primitive]})(np.ones((2, 2), 'float32')).eqns"
    names = (primitive, "pjit") if primitive == "jit" else (primitive,)
    return f"next(dict(each.params) for each in {equations} if each.primitive.name in {names})"
