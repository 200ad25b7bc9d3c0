"""Meshes, shardings, shard_map and pjit."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    KEEP,
    NO_CALL,
    Adapted,
    Gone,
    Inert,
    KeepWhile,
    Moved,
    Revived,
    Supplied,
)

_NEEDS_EXPLICIT = (
    "It needs the Explicit mesh axes of JAX 0.5.3 or later. "
    "compat.partition shards an array on any mesh."
)
_CAST = (
    "A cast to varying does nothing before 0.6, where none is needed, or with check_vma=False, "
    "where that of JAX before 0.9.2 can multiply the gradient by the number of devices."
)
_USE_NAMED = "Use a jax.sharding.NamedSharding over a mesh from compat.make_mesh."

ENTRIES = [
    # Meshes.
    Adapted(
        "jax.make_mesh",
        by="sharding:adapt_make_mesh",
        change="Takes axis_sizes or axis_shapes, and axis_types. With no axis_types, the axes are "
        "those of the installed JAX: Auto before 0.9, and Explicit since.",
        steady=BY_KEYWORDS,
        legacy=KeepWhile(lambda known: "axis_shapes" in known),
    ),
    Supplied("jax.sharding.AxisType", by="sharding"),
    Gone("jax.sharding.AxisTypes", advice="Use compat.sharding.AxisType with compat.make_mesh."),
    Adapted(
        "jax.set_mesh",
        "jax.sharding.set_mesh",
        by="sharding:adapt_set_mesh",
        change="Sets the mesh for good or as a context manager, and takes None. Before 0.5.3 it "
        "acts as `with mesh:`, so jit and device_put take no bare PartitionSpec.",
        steady=NO_CALL,
        legacy=KEEP,
    ),
    Adapted(
        "jax.sharding.use_mesh",
        by="sharding:adapt_use_mesh",
        change="Is set_mesh as a context manager, even on 0.5.0.",
        steady=NO_CALL,
        legacy=KEEP,
    ),
    Supplied("jax.get_mesh", "jax.sharding.get_mesh", by="sharding"),
    Moved(
        "jax.get_abstract_mesh",
        "jax.sharding.get_abstract_mesh",
        advice="Outside jit, use compat.jax.sharding.get_mesh. compat.get_sharding and "
        "compat.shard_map find the mesh themselves, inside jit too.",
    ),
    Moved(
        "jax.use_abstract_mesh",
        "jax.sharding.use_abstract_mesh",
        "jax._src.mesh.use_abstract_mesh",
        advice="Set a mesh of real devices, with compat.device_mesh.",
    ),
    Gone(
        "jax.sharding",
        names="AbstractMesh AbstractDevice",
        advice="Use a mesh of real devices, from compat.make_mesh.",
    ),
    # Shardings.
    Moved("jax.P", "jax.sharding.PartitionSpec"),
    Moved("jax.NamedSharding", "jax.sharding.NamedSharding"),
    Moved("jax.extend.sharding.GSPMDSharding", "jax.sharding.GSPMDSharding"),
    Supplied("jax.sharding.XLACompatibleSharding", by="sharding"),
    Supplied(
        "jax.sharding", names="make_single_device_sharding is_single_device_sharding", by="sharding"
    ),
    Revived("jax.sharding.PositionalSharding", revived_by="shardings", advice=_USE_NAMED),
    Revived("jax.sharding.PmapSharding", revived_by="shardings", advice=_USE_NAMED),
    Moved("jax", "jax._src.api", names="device_put_sharded device_put_replicated"),
    Moved("jax.lax.with_sharding_constraint", "jax.experimental.pjit.with_sharding_constraint"),
    Supplied("jax.make_array_from_process_local_data", by="sharding"),
    # Explicit axes.
    Gone(
        "jax.remove_size_one_mesh_axis_from_type",
        advice="Leave the axes of size 1 out of the mesh, or out of your specs.",
    ),
    Moved(
        "jax.reshard",
        "jax.sharding.reshard",
        "jax.experimental.shard.reshard",
        advice=_NEEDS_EXPLICIT,
    ),
    Moved(
        "jax.sharding",
        "jax.experimental.shard",
        names="auto_axes explicit_axes",
        advice=_NEEDS_EXPLICIT,
    ),
    Gone(
        "jax.sharding",
        names="ManualAxisType UnreducedKind",
        advice="It describes types that older releases lack. Cast to varying axes with "
        "compat.jax.lax.pcast, and finish each sum with jax.lax.psum.",
    ),
    Gone(
        "jax.sharding.no_collectives",
        advice="Look for collectives in jax.jit(f).lower(*args).compile().as_text().",
    ),
    # shard_map.
    Supplied("jax.shard_map", by="sharding"),
    Supplied("jax.smap", by="sharding"),
    Adapted(
        "jax.experimental.shard_map.shard_map",
        by="sharding:adapt_old_shard_map",
        change="Takes auto, which 0.8 dropped, and refuses it on 0.4.24 to 0.4.28, which hang.",
        steady=BY_KEYWORDS,
        legacy=KeepWhile(lambda known: "auto" in known),
    ),
    Moved("jax.experimental.shard_map.shard_map_p", "jax._src.shard_map.shard_map_p"),
    Gone(
        "jax.experimental.shard_map.*",
        advice="This was part of shard_map's inner workings. From JAX 0.6.1 a primitive needs no "
        "replication rule, and compat.CustomOp registers one where it does. "
        "For pbroadcast, use compat.jax.lax.pcast.",
    ),
    Adapted(
        "jax.lax.pvary",
        "jax._src.core.pvary",
        by="sharding:adapt_pvary",
        change=_CAST,
        steady=NO_CALL,
        legacy=KEEP,
    ),
    Adapted("jax.lax.pcast", by="sharding:adapt_pcast", change=_CAST, steady=NO_CALL, legacy=KEEP),
    Gone(
        "jax.auto_pcast",
        advice="Leave it out: older releases always cast for you, as auto_pcast(True) does.",
    ),
    Supplied("jax.lax.axis_size", by="sharding"),
    # pjit and xmap.
    Adapted(
        "jax.experimental.pjit.pjit",
        by="sharding:adapt_pjit",
        change="Takes in_axis_resources and out_axis_resources, and abstracted_axes=None.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Gone(
        "jax.experimental.pjit.AUTO",
        advice="Leave the sharding unspecified, and the compiler propagates one.",
    ),
    Moved("jax.experimental.pjit.hashable_pytree", "jax._src.pjit.hashable_pytree"),
    Inert("jax.experimental.pjit.ParsedPartitionSpec", advice="Use a PartitionSpec."),
    Gone(
        "jax.experimental.pjit",
        names="get_array_mapping parse_flatten_op_sharding",
        advice="Read the spec and the mesh of a jax.sharding.NamedSharding.",
    ),
    Gone("jax.experimental.maps.*", advice="xmap is gone. Rewrite it with compat.shard_map."),
]
