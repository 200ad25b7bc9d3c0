"""jax.lax and jax.lax.linalg, less the primitives and what concerns meshes."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    KEEP,
    Adapted,
    Gone,
    Moved,
    Steady,
    Supplied,
)

_LAX = "jax.lax"
_PRIVATE = "jax._src.lax.lax"
_REDUCTIONS = ("and", "max", "min", "or", "prod", "sum", "xor")
_ACCURACY = "Leave accuracy= out: this release computes each function in one way."
_XMAP = "It served xmap, which is gone. In shard_map, apply jax.lax.psum to a local product."

ENTRIES = [
    *(Moved(f"{_LAX}.reduce_{name}", f"{_PRIVATE}._reduce_{name}") for name in _REDUCTIONS),
    Moved(_LAX, _PRIVATE, names="PrecisionLike shape_as_value"),
    Moved(_LAX, _PRIVATE, names="AccuracyMode Tolerance", advice=_ACCURACY),
    Moved("jax.lax.optimization_barrier", "jax._src.ad_checkpoint._optimization_barrier"),
    Moved("jax.lax.RandomAlgorithm", "jaxlib.xla_extension.ops.RandomAlgorithm", same_object=False),
    Moved("jax.lax.zeta", "jax.scipy.special.zeta", same_object=False),
    Moved(
        *("jax.lax.linalg", "jax._src.lax.linalg"),
        names="cholesky_update symmetric_product",
        advice="Form the matrix with jax.numpy.matmul, and factor it with cholesky if need be.",
    ),
    Moved(
        *(_LAX, "jax._src.lax.parallel"),
        names="all_gather_invariant",
        advice="Use jax.lax.all_gather, with to='invarying' from JAX 0.8.3.",
    ),
    Supplied(
        _LAX,
        names="broadcast_like composite empty polynomial prod scatter_sub split stack tie_in tile "
        "unstack zeros_like_array",
        by="lax.composites",
    ),
    Supplied(
        _LAX,
        names="acospi asinpi atan2pi atanpi cospi exp2 exp2m1 fmuladd log2 log2p1 "
        "one_minus_square polygamma sinpi tanpi",
        by="lax.elementwise",
    ),
    Adapted(
        "jax.lax.dot",
        by="lax.argument_forms",
        change="Takes `dimension_numbers`, and `precision` by position too.",
        steady=Steady(most=2),
        legacy=ADAPT,
    ),
    Adapted(
        "jax.lax.map",
        by="lax.argument_forms:batched_map",
        change="Takes `batch_size`, which may be zero or longer than the input.",
        steady=BY_KEYWORDS,
        legacy=KEEP,
    ),
    Adapted(
        "jax.lax.top_k",
        by="lax.argument_forms",
        change="Takes `axis`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.lax.reduce_window",
        by="lax.argument_forms",
        change="`window_strides` and `padding` are optional.",
        steady=Steady(least=6),
        legacy=ADAPT,
    ),
    Gone(
        _LAX,
        names="naryop naryop_dtype_rule standard_abstract_eval standard_naryop standard_primitive "
        "standard_unop unop unop_dtype_rule",
        advice="Its private successor takes other arguments. Make a Primitive and give it "
        "def_abstract_eval, or use compat.CustomOp.",
    ),
    Gone(
        _LAX,
        names="DotAlgorithm DotAlgorithmLike DotAlgorithmPreset DotTransposeAlgorithmLike",
        advice="Pass a jax.lax.Precision and preferred_element_type, or from JAX 0.4.35 a "
        "DotAlgorithmPreset, as precision.",
    ),
    Gone(
        _LAX,
        names="RaggedDotDimensionNumbers ragged_dot ragged_dot_general",
        advice="Pad the groups to one size and use jax.numpy.einsum.",
    ),
    Gone("jax.lax.ragged_all_to_all", advice="Pad to one size and use jax.lax.all_to_all."),
    Gone(
        _LAX,
        names="all_gather_done all_gather_start psum_scatter_start",
        advice="Use jax.lax.all_gather or psum_scatter, and let the compiler overlap them.",
    ),
    Gone(_LAX, names="precv psend", advice="Use jax.lax.ppermute."),
    Gone("jax.lax.pbroadcast", advice="Index the result of jax.lax.all_gather."),
    Gone(_LAX, names="pdot xeinsum", advice=_XMAP),
    Gone(_LAX, names="infeed outfeed", advice="Use jax.experimental.io_callback."),
    Gone("jax.lax.dce_sink", advice="Return the value, or pass it to jax.debug.callback."),
    Gone("jax.lax.fma", advice="Use compat.jax.lax.fmuladd, which may round twice."),
    Gone("jax.lax.mulhi", advice="Multiply in a type twice as wide, and shift right."),
    Gone("jax.lax.dtypes", advice="Use jax.dtypes."),
    Gone("jax.lax.itertools", advice="Import Python's itertools."),
    Gone("jax.lax.platform_dependent", advice="Branch on jax.default_backend() in Python."),
    Gone(
        _LAX,
        names="BlockScaling dot_general_ext scaled_dot StructuredSparsity",
        advice="Apply the scales, fill in the zeros, and use jax.lax.dot_general.",
    ),
    Gone(
        _LAX,
        names="block_slice block_update nd_loop TpuPipelineParams",
        advice="Use jax.lax.fori_loop with dynamic_slice and dynamic_update_slice.",
    ),
    Gone(
        _LAX,
        names="all_gather_reduced preduced unreduced_psum unreduced_psum_scatter",
        advice="From JAX 0.8.2, use jax.lax.pcast, psum, psum_scatter or all_gather.",
    ),
    Gone("jax.lax.scan_bind", advice="Call jax.lax.scan, or scan_p.bind."),
    Gone("jax.lax.stage", advice="Use jax.device_put, which makes a traced value of a constant."),
    Gone(
        "jax.lax.linalg",
        names="EigImplementation EighImplementation SvdAlgorithm",
        advice="Leave the choice of algorithm out: this release makes it itself.",
    ),
    Gone("jax.lax.linalg.ormqr", advice="Multiply by the result of householder_product."),
]
