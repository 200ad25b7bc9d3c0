"""Names that JAX dropped before 0.4.13, and that code from that time still uses."""

from ..entries import Gone, Moved, Revived, Supplied

_XLA = ("jax.interpreters.xla", "jax.xla")
_EXTENSION = ("jaxlib.xla_extension", "jax.lib.xla_extension")
_CLIENT = ("jaxlib.xla_client", "jax.lib.xla_client")
_UNITS = "Jaxprs no longer hold units. Delete the code that handles them."
_PXLA = ("jax.interpreters.pxla", "jax.pxla")


def _within(modules: tuple[str, ...], names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split() for module in modules]


ENTRIES = [
    Supplied(
        "jax.ops",
        names="index index_update index_add index_mul index_min index_max",
        by="ancient",
    ),
    Moved("jax.example_libraries", "jax.experimental", names="stax optimizers"),
    Supplied(
        *_within(("jax.tree_util", "jax", "jax.api", "jax._src.tree_util"), "tree_multimap"),
        by="ancient",
    ),
    Supplied(*_within(("jax", "jax.lax", "jax.util", "jax.api"), "partial"), by="ancient"),
    Supplied(
        *_within(_XLA, "DeviceArray Buffer _DeviceArray _CppDeviceArray"),
        *_within(_EXTENSION, "DeviceArray DeviceArrayBase Buffer"),
        *_within(_CLIENT, "Buffer"),
        "jax._src.device_array.DeviceArray",
        "jax._src.device_array._DeviceArray",
        by="ancient",
    ),
    Supplied(*_within(_XLA, "Device"), by="ancient"),
    Supplied(
        "jax.api",
        names="""
            ShapeDtypeStruct checkpoint custom_gradient custom_jvp custom_vjp device_count
            device_get device_put devices disable_jit eval_shape grad hessian jacfwd jacobian
            jacrev jit jvp linear_transpose linearize local_device_count local_devices make_jaxpr
            pmap remat tree_flatten tree_map tree_unflatten value_and_grad vjp vmap
        """,
        by="ancient",
    ),
    Gone("jax.api.*", advice="It was another name for jax itself. Look there."),
    Supplied(
        "jax.lib.xla_bridge", names="device_count local_device_count process_index", by="ancient"
    ),
    Moved("jax.ad_util", "jax._src.ad_util"),
    Supplied("jax.numpy", names="alen msort", by="ancient"),
    Supplied("jax.experimental.ann", names="approx_max_k approx_min_k", by="ancient"),
    Supplied("jax.profiler", names="StepTraceContext TraceContext trace_function", by="ancient"),
    Supplied(*_within(("jax.experimental.maps", *_PXLA), "Mesh"), by="ancient"),
    Supplied(
        *_within(("jax.experimental", "jax.experimental.pjit", *_PXLA), "PartitionSpec"),
        by="ancient",
    ),
    Supplied(
        "jax.experimental.pjit.NamedSharding",
        *_within(("jax.sharding", "jax.experimental.sharding"), "MeshPspecSharding"),
        by="ancient",
    ),
    Moved(
        *("jax.test_util", "jax._src.public_test_util"),
        names="check_close check_eq",
        advice="Compare the leaves with numpy.testing.",
    ),
    Gone(
        "jax.test_util",
        names="JaxTestCase JaxTestLoader",
        advice="Use absl's parameterized.TestCase or unittest, and numpy.testing for the asserts.",
    ),
    Gone("jax.experimental.optix.*", advice="It became a library of its own. Use optax."),
    Gone(
        "jax.experimental.loops.*",
        advice="Write the loop with jax.lax.fori_loop, while_loop or scan.",
    ),
    Gone(
        "jax.experimental.global_device_array.*",
        advice="A jax.Array can span devices. Make one with jax.make_array_from_callback.",
    ),
    Gone(
        "jax.experimental.gda_serialization.*",
        advice="Use jax.experimental.array_serialization.",
    ),
    Gone(
        *("jax.soft_pmap", "jax.experimental.sharded_jit.*", "jax.experimental.pjit.FROM_GDA"),
        advice="Pass sharded arrays to jax.jit, or use compat.shard_map.",
    ),
    Gone("jax.sharding.OpShardingSharding", advice="Use compat.jax.sharding.GSPMDSharding."),
    Gone(
        *("jax.mask", "jax.shapecheck", "jax.interpreters.masking.*"),
        advice="Pad the arrays and mask with jnp.where. jax.eval_shape checks shapes.",
    ),
    Gone(
        "jax",
        names="custom_transforms defjvp defjvp_all defvjp defvjp_all custom_ivjp invertible",
        advice="Write the rule with jax.custom_jvp or jax.custom_vjp.",
    ),
    Gone("jax.core.abstract_unit", advice=_UNITS),
    Revived("jax.core", names="unit unitvar", revived_by="small_names", advice=_UNITS),
    *(
        Revived(
            *_within(_EXTENSION, name),
            revived_by="small_names",
            advice="Use jax.Device, and test its platform.",
        )
        for name in ("CpuDevice", "GpuDevice", "TpuDevice")
    ),
    Gone("jax.numpy.lax_numpy", advice="Use jax.numpy itself."),
    Gone(
        "jax.scipy.linalg.polar_unitary",
        advice="Use jax.scipy.linalg.polar, which returns it first.",
    ),
]
