"""Attributes that JAX's objects have lost."""

from .kinds import Member

_JAXPR = "jax.make_jaxpr(lambda x: x + 1)(1.0)"
_MESH = "jax.sharding.Mesh(np.array(jax.devices()[:1]), ('i',))"
_SPEC = "jax.sharding.PartitionSpec()"
_LOWERED = "jax.jit(lambda x: x).lower(1.0)"

# The objects whose members the census lists, each with an expression that gives one.
SAMPLES = {
    "jax.Array": "jnp.ones(2)",
    "jax.Device": "jax.devices()[0]",
    "jax.ShapeDtypeStruct": "jax.ShapeDtypeStruct((2,), 'float32')",
    "jax.config": "jax.config",
    "jax.core.ClosedJaxpr": _JAXPR,
    "jax.core.Jaxpr": f"{_JAXPR}.jaxpr",
    "jax.core.JaxprEqn": f"{_JAXPR}.eqns[0]",
    "jax.core.Literal": f"{_JAXPR}.eqns[0].invars[1]",
    "jax.core.Primitive": "jax._src.core.Primitive('p')",
    "jax.core.ShapedArray": "jax.core.ShapedArray((2,), np.float32)",
    "jax.core.Trace": "jax._src.core.find_top_trace(())",
    "jax.core.Var": f"{_JAXPR}.jaxpr.invars[0]",
    "jax.random.PRNGKeyArray": "jax._src.random.key(0)",
    "jax.sharding.Mesh": _MESH,
    "jax.sharding.NamedSharding": f"jax.sharding.NamedSharding({_MESH}, {_SPEC})",
    "jax.sharding.PartitionSpec": "jax.sharding.PartitionSpec('i')",
    "jax.stages.Compiled": f"{_LOWERED}.compile()",
    "jax.stages.Lowered": _LOWERED,
    "jax.tree_util.PyTreeDef": "jax.tree_util.tree_structure([1])",
}

MEMBERS: list[Member] = []
