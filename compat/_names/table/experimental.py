"""jax.experimental itself, with host_callback and export."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    EVERY_CALL,
    KEEP,
    NO_CALL,
    Adapted,
    Gone,
    Moved,
    Revived,
    Steady,
    Supplied,
)

_HOST = "jax.experimental.host_callback"
_EXPORT = "jax.experimental.export"
_REPLACED = "Ours from JAX 0.4.34, on top of `jax.debug.callback` and `io_callback`."
_NO_EXPORT = "Exporting came in JAX 0.4.24. Before that, use jax.experimental.jax2tf."

# Whole modules that came or went, each a mechanism of its own.
_MODULES = {
    "array_api": "Use compat.jax.numpy, which has the array API's names.",
    "attrs": "Pass the values in and out of the function, or use compat.Variable.",
    "buffer_callback": "Use jax.pure_callback, or compat.CustomOp.",
    "colocated_python": "Run the Python code in each process of the job yourself.",
    "compute_on": "Put the arrays on the CPU with jax.device_put, and compute there.",
    "control_deps": "Order the operations with compat.jax.lax.optimization_barrier.",
    "custom_dce": "Split the function, so that JAX can drop each unused part.",
    "fused": "Call the function under jax.jit, and let the compiler fuse it.",
    "hijax": "Use jax.custom_vjp, or a Primitive with rules.",
    "key_reuse": "It only checks for reused keys, so code runs the same without it.",
    "layout": "Leave layouts to the compiler.",
    "mosaic": "Write the kernel with compat.pallas, which needs JAX 0.4.18.",
    "overlap": "Leave the overlap of communication to the compiler.",
    "profiler": "Use jax.profiler.",
    "random": "Split keys explicitly, with jax.random.split.",
    "roofline": "Use jax.jit(f).lower(*args).cost_analysis().",
    "scheduling_groups": "Leave the schedule to the compiler.",
    "shard_alike": "Give both arrays one sharding with jax.lax.with_sharding_constraint.",
    "source_mapper": "Read the locations in jax.jit(f).lower(*args).compiler_ir().",
    "thunky": "Use jax.jit.",
    "transfer": "Use jax.device_put, or jax.experimental.multihost_utils.",
    "xla_metadata": "Label the operations with jax.named_scope.",
}

ENTRIES = [
    *(Gone(f"jax.experimental.{name}.*", advice=advice) for name, advice in _MODULES.items()),
    Gone(
        "jax.experimental",
        names="saved_input_vjp si_vjp",
        advice="Use jax.vjp, under jax.checkpoint to save no more than the inputs.",
    ),
    Adapted(
        "jax.experimental.layout.DeviceLocalLayout",
        by="experimental.layouts:device_local_layout",
        change="From JAX 0.7.0 it is `Layout`.",
        steady=NO_CALL,
        legacy=KEEP,
        advice=_MODULES["layout"],
    ),
    Adapted(
        "jax.experimental.layout.Format",
        by="experimental.layouts:array_format",
        change="Before JAX 0.6.2 it is `Layout`.",
        steady=EVERY_CALL,
        legacy=KEEP,
        advice=_MODULES["layout"],
    ),
    Moved(
        "jax.experimental.layout.with_layout_constraint",
        "jax.experimental.layout.with_dll_constraint",
        advice=_MODULES["layout"],
    ),
    Revived(
        "jax.experimental.compilation_cache.compilation_cache",
        names="initialize_cache is_initialized",
        revived_by="small_names",
        advice="Set jax.config's jax_compilation_cache_dir.",
    ),
    Gone("jax.experimental.donation_recovery.*", advice="Do not donate what you may need again."),
    Gone("jax.experimental.EArray", advice="Wrap the array in a pytree class of your own."),
    Gone("jax.experimental.primal_tangent_dtype", advice="Cast the tangents in a jax.custom_vjp."),
    Adapted(
        "jax.experimental.io_callback",
        by="top_level.callbacks",
        change="Takes `sharding=None`.",
        steady=Steady(without="sharding"),
        legacy=ADAPT,
    ),
    Adapted(
        _HOST,
        names="barrier_wait call id_print id_tap stop_outfeed_receiver",
        by="experimental.host_callback",
        change=_REPLACED,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *(f"{_HOST}.CallbackException", f"{_HOST}.TapFunctionException"),
        by="experimental.host_callback:exception",
        change="Is what the mirror's `barrier_wait` raises.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Supplied(f"{_HOST}.CallbackFlavor", by="experimental.host_callback"),
    Gone(
        _HOST,
        names="DType FLAGS XlaBuilder XlaDevice XlaLocalClient XlaOp XlaShape deprecated id_p "
        "id_tap_dep_p logger outside_call_p register xops",
        advice="It was internal to host_callback. Use id_tap, id_print, call and barrier_wait.",
    ),
    Adapted(
        _EXPORT,
        names="export call serialize",
        by="experimental.exports",
        change="Ours from JAX 0.4.36, on top of `jax.export`.",
        advice=_NO_EXPORT,
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Moved("jax.export", _EXPORT, names="deserialize", advice=_NO_EXPORT, same_object=False),
    Moved(
        *("jax.export", _EXPORT),
        names="DisabledSafetyCheck Exported SymbolicScope is_symbolic_dim "
        "symbolic_args_specs symbolic_shape",
        advice=_NO_EXPORT,
    ),
    *(
        Moved(f"jax.export.{new}", f"{_EXPORT}.{old}", advice=_NO_EXPORT)
        for new, old in (
            ("default_export_platform", "default_lowering_platform"),
            *(
                (
                    f"{end}_supported_calling_convention_version",
                    f"{end}_supported_serialization_version",
                )
                for end in ("minimum", "maximum")
            ),
        )
    ),
    Gone(
        "jax.export.export",
        advice="Use export and call from compat.jax.experimental.export, from JAX 0.4.24.",
    ),
]
