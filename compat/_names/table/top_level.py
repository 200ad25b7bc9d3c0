"""Names directly in ``jax``, and the moves of its small modules."""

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
    Steady,
    Supplied,
)

_REFS = "Mutable arrays are a late feature. Pass values in and out, or use compat.Variable."
_A_CHECK = "It only turns a check or a log on, so code runs the same without it."

ENTRIES = [
    Adapted(
        "jax.jit",
        by="top_level.transforms",
        change="Takes its options by position or by name, `donate_argnames`, and "
        "`abstracted_axes=None`. Given options alone, it returns a decorator.",
        steady=Steady(least=1, most=1),
        legacy=ADAPT,
    ),
    Adapted(
        "jax.device_put",
        by="top_level.transforms",
        change="Takes `donate` and `may_alias`.",
        steady=BY_KEYWORDS,
        legacy=KEEP,
    ),
    Adapted(
        *("jax.checkpoint", "jax.remat", "jax.ad_checkpoint.checkpoint", "jax.ad_checkpoint.remat"),
        by="top_level.transforms",
        change="Takes `concrete=False`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.make_jaxpr",
        by="top_level.transforms",
        change="Takes `abstracted_axes=None`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.pmap",
        by="top_level.transforms",
        change="Takes `global_arg_shapes=None`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.pure_callback",
        by="top_level.callbacks",
        change="Takes `vectorized` or any `vmap_method`. With neither, `vmap` is a loop.",
        steady=Steady(most=-1, settled="0.4.35", once_given="vmap_method"),
        legacy=KeepWhile(lambda known: "vmap_method" not in known),
    ),
    Moved(
        *("jax.enable_x64", "jax.experimental.enable_x64"),
        *("jax.experimental.x64_context.enable_x64", "jax._src.config.enable_x64"),
        same_object=False,
    ),
    Supplied(
        "jax.experimental.disable_x64",
        "jax.experimental.x64_context.disable_x64",
        by="top_level.x64",
    ),
    Supplied(
        "jax", names="fwd_and_bwd copy_to_host_async process_indices", by="top_level.transforms"
    ),
    Moved("jax.config.config", "jax._src.config.config"),
    Moved("jax.interpreters", "jax", names="partial_eval pxla xla"),
    Revived(
        "jax.ad",
        revived_by="jax.interpreters.ad",
        advice="Use jax.interpreters.ad, for which it stood in JAX 0.4.13.",
    ),
    Gone(  # The private context manager of earlier releases fails on entry.
        "jax.threefry_partitionable",
        advice="Call jax.config.update('jax_threefry_partitionable', value).",
    ),
    Moved(
        *("jax", "jax._src.config"),
        names="array_garbage_collection_guard explain_cache_misses",
        advice=_A_CHECK,
    ),
    Moved("jax.typing.DTypeLike", "jax._src.typing.DTypeLike"),
    Gone(
        "jax",
        names="debug_key_reuse enable_key_reuse_checks legacy_prng_key no_execution no_tracing "
        "thread_guard",
        advice=_A_CHECK,
    ),
    Moved(
        "jax.Ref", "jax.ArrayRef", "jax.ref.ArrayRef", "jax.experimental.MutableArray", advice=_REFS
    ),
    Moved(
        *("jax.new_ref", "jax.array_ref", "jax.ref.array_ref", "jax.experimental.mutable_array"),
        advice=_REFS,
        same_object=False,
    ),
    Gone("jax.empty_ref", "jax.free_ref", "jax.freeze", "jax.ref.*", advice=_REFS),
    Revived(
        "jax.xla_computation",
        revived_by="small_names",
        advice="Use jax.jit(f).lower(*args).compiler_ir('hlo') or .as_text().",
    ),
    Gone("jax.CompilerEffortLevel", advice="Leave the compiler's effort at its default."),
    Gone("jax.execution_options", "jax.executor.*", advice="Leave XLA's runtime at its defaults."),
    Gone("jax.jax_to_pallas", advice="Delete the with statement: it changes no result."),
    Gone("jax.Inline", advice="Pass inline=True or inline=False to jax.jit."),
    Gone("jax.allow_f16_reductions", advice="Pass a dtype to each reduction instead."),
    Gone("jax.avals.*", advice="Use compat.jax.core.ShapedArray and compat.jax.typeof."),
    Gone(
        "jax.cloud_tpu_init.*",
        advice="Delete the import: JAX sets a Cloud TPU up by itself.",
    ),
    Inert("jax.stages.OutInfo", advice="Use jax.ShapeDtypeStruct."),
    Gone("jax.custom_remat", advice="Use jax.checkpoint with a policy, or jax.custom_vjp."),
    Gone(
        *("jax.custom_transpose.*", "jax.enable_custom_vjp_by_custom_transpose"),
        advice="Use jax.custom_derivatives.linear_call, or jax.custom_vjp.",
    ),
    Gone("jax.jax", "jax.lax.jax", "jax.numpy.jax", advice="Import jax itself."),
    Gone("jax.make_user_context", advice="Pass the value to jax.jit as a static argument."),
    Gone("jax.memory.*", advice="Put the array on a sharding that has the memory_kind you want."),
    Gone("jax.pallas.*", advice="Use compat.jax.experimental.pallas, or compat.pallas."),
    Revived(
        "jax.spmd_mode",
        revived_by="configuration",
        advice="Delete the with statement: every operation is now allowed.",
    ),
    Gone(
        "jax.stages.Traced",
        advice="It came with jit(f).trace in JAX 0.4.29. Use jit(f).lower or jax.make_jaxpr.",
    ),
    Revived(
        "jax.scipy.special.sph_harm",
        revived_by="small_names",
        advice="Use sph_harm_y(n, m, phi, theta): both pairs swap.",
    ),
    Revived(
        "jax.dlpack.to_dlpack",
        revived_by="small_names",
        advice="Pass the array itself, or call its __dlpack__().",
    ),
    Adapted(
        "jax.nn",
        names="softmax log_softmax",
        by="top_level.activations:softmax",
        change="Takes `initial`, and `where` without it.",
        steady=Steady(most=2, without="where", settled="0.4.27", once_given="where"),
        legacy=ADAPT,
    ),
    Adapted(
        *("jax.nn.logsumexp", "jax.scipy.special.logsumexp"),
        by="top_level.activations",
        change="Takes `where`.",
        steady=BY_KEYWORDS,
        legacy=KEEP,
    ),
    Adapted(
        "jax.nn.normalize",
        by="top_level.activations",
        change="Is `standardize`, with no warning.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Supplied(
        "jax.nn",
        names="identity log1mexp logmeanexp mish sparse_plus sparse_sigmoid squareplus",
        by="top_level.activations",
    ),
    Supplied("jax.scipy.linalg", names="tril triu", by="numpy.functions"),
]
