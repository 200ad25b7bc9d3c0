"""`jax.interpreters.partial_eval`."""

from ..entries import (
    ADAPT,
    NO_CALL,
    Adapted,
    Gone,
    Inert,
    Moved,
    Revived,
    Supplied,
)

_DYNAMIC = (
    "Dynamic shapes are gone. Pad to a fixed shape, or use the symbolic shapes of jax.export."
)
_DEBUG = "Describe a function with jax.api_util.debug_info, and pass that to linear_util.wrap_init."
_TRACE = "Trace with jax.make_jaxpr, or with trace_to_jaxpr_dynamic of this module."
_CONFIG = "Use jax.config."
_NULL = "Use contextlib.nullcontext."
_EFFECTS = "Read the equation's effects attribute."
_HIGH = "This release has no high-level types, so a jaxpr needs no such step."
_PRUNE = "Drop outputs with dce_jaxpr of this module."
_BINDERS = "Move the variables yourself, with jaxpr.replace."
_CALLS = "Make the primitive with jax.extend.core.create_call_primitive, which needs no such rule."
_STEP = (
    "It is a step of partial evaluation that has changed. Use trace_to_jaxpr_nounits or "
    "partial_eval_jaxpr_nounits of this module."
)

ENTRIES = [
    Adapted(
        "jax.interpreters.partial_eval.trace_to_jaxpr_dynamic",
        by="partial_eval:adapt_trace_to_jaxpr_dynamic",
        change="Takes debug_info, and the jaxpr has a constvar for each constant.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.interpreters.partial_eval.abstract_eval_fun",
        "jax._src.interpreters.partial_eval.abstract_eval_fun",
        by="partial_eval:adapt_abstract_eval_fun",
        change="debug_info is optional.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Supplied(
        "jax.interpreters.partial_eval.debug_info", by="core.debug_info:partial_eval_debug_info"
    ),
    Moved(
        "jax.interpreters.partial_eval",
        "jax._src.interpreters.partial_eval",
        names="""
            call_partial_eval_custom_rule close_jaxpr closed_call_partial_eval_custom_rule Const
            const_fold_rules ConstFoldRule ConstVar convert_constvars_jaxpr custom_staging_rules
            DCERule DynamicJaxprTrace forwarding_rules ForwardingRule FreeVar JaxprEqnRecipe
            JaxprStackFrame JaxprTrace JaxprTracerRecipe LambdaBinding make_jaxpr_effects
            move_binders_to_back move_binders_to_front new_eqn_recipe ParamsUpdater
            partial_eval_jaxpr_custom partial_eval_jaxpr_nounits partial_eval_wrapper_nounits
            PartialEvalCustomResult PartialEvalCustomRule partition_pvals ResAvalUpdater
            trace_to_subjaxpr_nounits trace_to_subjaxpr_nounits_fwd TracerAsName TracerId
            tracers_to_jaxpr
        """,
    ),
    Moved(
        "jax.interpreters.partial_eval",
        "jax._src.interpreters.partial_eval",
        names="convert_envvars_to_constvars convert_invars_to_constvars",
        advice=_BINDERS,
    ),
    Moved(
        "jax.interpreters.partial_eval",
        "jax._src.interpreters.partial_eval",
        names="call_param_updaters call_partial_eval_rules",
        advice=_CALLS,
    ),
    Moved(
        "jax.interpreters.partial_eval.has_effects",
        "jax._src.interpreters.partial_eval.has_effects",
        advice=_EFFECTS,
    ),
    Moved(
        "jax.interpreters.partial_eval",
        "jax._src.interpreters.partial_eval",
        names="lower_jaxpr lower_jaxpr2",
        advice=_HIGH,
    ),
    Moved(
        "jax.interpreters.partial_eval.prune_closed_jaxpr_outputs",
        "jax._src.interpreters.partial_eval.prune_closed_jaxpr_outputs",
        advice=_PRUNE,
    ),
    Moved(
        "jax.interpreters.partial_eval",
        "jax._src.interpreters.partial_eval",
        names="instantiate_const_at partial_eval_jaxpr_custom_rule_not_implemented recipe_to_eqn",
        advice=_STEP,
    ),
    Revived("jax.interpreters.partial_eval.config", revived_by="small_names", advice=_CONFIG),
    Gone(
        "jax.interpreters.partial_eval",
        names="""
            arg_info_all debug_info_final result_info sig_info tracing_debug_info
            tracing_debug_info_final
        """,
        advice=_DEBUG,
    ),
    Gone(
        "jax.interpreters.partial_eval",
        names="""
            BoundedAxisSize call_padding_rule
            def_trivial_padding DimensionHandlerTracer infer_lambda_input_type pad_jaxpr
            padding_rules trace_to_subjaxpr_nounits_dyn
        """,
        advice=_DYNAMIC,
    ),
    Gone("jax.interpreters.partial_eval.trivial_ctx", advice=_NULL),
    Gone("jax.interpreters.partial_eval.trace_to_subjaxpr", advice=_STEP),
    Revived(
        "jax.interpreters.partial_eval.trace_to_jaxpr_final", revived_by="staging", advice=_TRACE
    ),
    Revived("jax.interpreters.partial_eval.trace_to_jaxpr", revived_by="staging", advice=_STEP),
    Gone(
        "jax.interpreters.partial_eval",
        names="""
            extend_jaxpr_stack trace_to_jaxpr_final2
            trace_to_subjaxpr_dynamic trace_to_subjaxpr_dynamic2
        """,
        advice=_TRACE,
    ),
    Revived(
        "jax.interpreters.partial_eval.trace_to_jaxpr_dynamic2", revived_by="staging", advice=_TRACE
    ),
    Inert("jax.interpreters.partial_eval.DebugInfo", advice=_DEBUG),
    Inert(
        "jax.interpreters.partial_eval",
        names="AbstractedAxesSpec AbstractedAxisName",
        advice=_DYNAMIC,
    ),
]
