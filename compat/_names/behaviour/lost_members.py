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

_UNUSED = "It was an inner part of JAX, and has no successor."
_UPDATE = "Call the object's update method."
_STRUCT, _TYPE = "jax.ShapeDtypeStruct", "jax.core.ShapedArray"

MEMBERS = [
    Member(
        "jax.Array",
        "broadcast broadcast_in_dim device_buffer device_buffers layout split",
        by="revived.arrays:ArrayMembers",
    ),
    Member("jax.random.PRNGKeyArray", "impl unsafe_raw_array", by="revived.arrays:KeyMembers"),
    Member(_STRUCT, "layout named_shape vma", by="revived.arrays:TypeMembers"),
    Member(
        _TYPE,
        "join named_shape strip_named_shape to_cotangent_aval vma",
        by="revived.arrays:TypeMembers",
    ),
    Member(
        "jax.config",
        """
            DEFINE_bool DEFINE_enum DEFINE_float DEFINE_integer DEFINE_string FLAGS check_exists
            define_bool_state define_enum_state define_float_state define_int_state
            define_string_or_object_state define_string_state
        """,
        by="revived.configuration:ConfigMembers",
    ),
    Member(
        "jax.core.Primitive",
        "def_custom_bind map_primitive",
        by="revived.equations:PrimitiveMembers",
    ),
    Member("jax.core.Var", "count suffix", by="revived.closed_jaxprs:VarMembers"),
    Member("jax.core.Trace", "level sublevel", by="revived.trace_stack:TraceMembers"),
    Member(
        "jax.sharding.NamedSharding",
        "is_compatible_aval with_spec",
        by="revived.shardings:ShardingMembers",
    ),
    Member(
        "jax.stages.Compiled",
        "input_layouts output_layouts",
        by="revived.shardings:CompiledMembers",
    ),
    Member(
        "jax.Device",
        "transfer_from_outfeed transfer_to_infeed",
        advice="Infeed and outfeed are gone. Use jax.experimental.io_callback.",
    ),
    Member("jax.core.JaxprEqn", "count index", advice="An equation is no longer a tuple."),
    Member("jax.stages.Compiled", "compiler_ir", advice="Use as_text()."),
    Member("jax.sharding.Mesh", "update_axis_types with_axis_types", advice=_UPDATE),
    Member("jax.sharding.NamedSharding", "with_mesh", advice=_UPDATE),
    Member("jax.sharding.PartitionSpec", "with_partitions with_unreduced", advice=_UPDATE),
    Member(_TYPE, "update_unreduced_reduced update_vma", advice=_UPDATE),
    Member(
        "jax.tree_util.PyTreeDef",
        "make_from_node_data_and_children",
        advice="Use from_node_data_and_children.",
    ),
    Member(_TYPE, "broadcast_in_dim has_qdd lo_ty_qdd mutable split", advice=_UNUSED),
    Member("jax.core.ClosedJaxpr", "final_aval_qdds in_aval_qdds is_closed", advice=_UNUSED),
    Member(
        "jax.core.Jaxpr",
        "final_aval_qdds final_typechange_env in_aval_qdds is_closed",
        advice=_UNUSED,
    ),
    Member("jax.core.Var", "final_qdd initial_qdd", advice=_UNUSED),
    Member("jax.stages.Lowered", "from_flat_info in_types out_types", advice=_UNUSED),
    Member(
        "jax.core.Trace",
        """
            cur_qdd lift process_box_get process_box_set process_call process_custom_transpose
            process_extendattr process_getattr process_list_append process_map process_setattr pure
            sublift
        """,
        advice="JAX's own traces no longer have it. A subclass may define it.",
    ),
]
