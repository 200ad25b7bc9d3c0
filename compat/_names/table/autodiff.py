"""`jax.interpreters.ad`."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    EVERY_CALL,
    NO_CALL,
    Adapted,
    Gone,
    Moved,
    Revived,
    Supplied,
)

_FLOAT0 = (
    "The tangent of an integer has dtype float0 throughout, so nothing needs converting. Make one "
    "with compat.zero_tangent."
)
_CONFIG = "Use jax.config."
_VJP = "Use jax.vjp."
_REDUCING = "Register the rule in primitive_transposes, without reduce_axes."
_CUSTOM = "Nothing raises it on this release. Delete the code that catches it."
_CALLS = (
    "It served the derivatives of primitives that take a wrapped function. Use jax.jvp or "
    "jvp_jaxpr in a rule, or make the primitive with jax.extend.core.create_call_primitive."
)

ENTRIES = [
    Adapted(
        "jax.interpreters.ad.Zero",
        "jax.interpreters.batching.Zero",
        by="autodiff.zero:adapt_zero",
        change="Has both from_value and from_primal_value.",
        steady=EVERY_CALL,
        legacy=ADAPT,
    ),
    Supplied(
        "jax.interpreters.ad", names="instantiate_zeros_aval zeros_like_jaxval", by="autodiff.zero"
    ),
    Adapted(
        "jax.interpreters.ad.jvp",
        by="autodiff.passes:adapt_jvp",
        change="Transforms a wrapped function on every release.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.interpreters.ad",
        names="backward_pass backward_pass_internal",
        by="autodiff.passes:adapt_backward_pass",
        change="Takes its arguments with or without reduce_axes.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Moved(
        "jax.interpreters.ad",
        "jax._src.interpreters.ad",
        names="""
            bilinear_transpose call_transpose CustomVJPException defjvp_zero jvp_jaxpr linear_jvp
            linear_transpose linear_transpose2 rearrange_binders standard_jvp standard_jvp2 zero_jvp
        """,
    ),
    Moved(
        "jax.interpreters.ad",
        "jax._src.interpreters.ad",
        names="""
            call_param_updaters call_transpose_param_updaters closed_backward_pass f_jvp_traceable
            jvp_subtrace jvp_subtrace_aux jvpfun map_transpose nonzero_outputs
            nonzero_tangent_outputs traceable
        """,
        advice=_CALLS,
    ),
    Moved(
        "jax.interpreters.ad.CustomJVPException",
        "jax._src.interpreters.ad.CustomJVPException",
        advice=_CUSTOM,
    ),
    Gone("jax.interpreters.ad.unpair_pval", advice=_CALLS),
    Revived("jax.interpreters.ad.config", revived_by="small_names", advice=_CONFIG),
    Gone("jax.interpreters.ad", names="recast_to_float0 replace_float0s", advice=_FLOAT0),
    Revived("jax.interpreters.ad.reducing_transposes", revived_by="old_tables", advice=_REDUCING),
    Gone("jax.interpreters.ad.vjp", advice=_VJP),
]
