"""Abstract values, jaxprs and traces: `jax.core` and its successor, `jax.extend.core`."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    NO_CALL,
    Adapted,
    Gone,
    Inert,
    KeepWhile,
    Moved,
    Revived,
    Supplied,
)

_CORE = ("jax.extend.core", "jax.core")
_STACK = (
    "JAX keeps a current trace in place of a stack of them. Write a Trace that holds its parent, "
    "and run it with jax.extend.core.take_current_trace and set_current_trace."
)
_THREAD_STATE = (
    "To tell which trace is running, use jax.extend.core.get_opaque_trace_state or "
    "jax.core.trace_state_clean."
)
_CURRENT = (
    "This release keeps a stack of traces, which jax.core.new_main enters. An interpreter of "
    "jaxprs needs neither, and runs on every release."
)
_OPAQUE = (
    "Compare the results of jax.extend.core.get_opaque_trace_state, without naming their type."
)
_NAMED = (
    "Named shapes went with xmap. Name an axis with jax.vmap(axis_name=...) or jax.shard_map, and "
    "read its size with jax.lax.axis_size."
)
_AXIS_ENV = (
    "Bind axis names with jax.make_jaxpr(axis_env=...), or with jax.core.extend_axis_env_nd."
)
_CONCRETE = (
    "Types no longer hold values. Ask jax.core.is_concrete(x), and get the value with "
    "jax.core.concrete_or_error(None, x)."
)
_LATTICE = "Every array's type is a jax.core.ShapedArray. Compare types with jax.core.typematch."
_DYNAMIC = (
    "Dynamic shapes are gone. Pad to a fixed shape, or use the symbolic shapes of jax.export."
)
_OUTFEED = "Outfeed is gone. Use jax.experimental.io_callback, and read a jaxpr's effects."
_PMAP = "There are no map primitives: pmap is a jit of a shard_map. Use jax.shard_map."
_TOKEN = "Make a token with jax.lax.create_token()."
_PRINT = "Print an equation with str(eqn), or its primitive's name and params."
_STANDARD = "It was an import from Python's standard library. Import it from there."
_TRANSPOSE = "Leave out transpose_rule: register_call_primitive_rules gives the usual one."

ENTRIES = [
    Supplied("jax.typeof", "jax.get_ty", by="core.sharded_types"),
    Supplied("jax.core.get_aval", by="core.avals:typeof"),
    Supplied("jax.core.concrete_aval", by="core.avals:typeof"),
    Supplied("jax.core.get_type", by="core.avals:typeof"),
    Supplied("jax.core", names="is_opaque_dtype has_opaque_dtype", by="core.avals"),
    Supplied("jax.core.is_concrete", "jax._src.core.is_concrete", by="core.avals"),
    Adapted(
        "jax.core.raise_to_shaped",
        "jax.abstract_arrays.raise_to_shaped",
        by="core.avals:adapt_raise_to_shaped",
        change="Takes weak_type on every release.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.core.ShapedArray",
        "jax.interpreters.xla.ShapedArray",
        "jax.abstract_arrays.ShapedArray",
        "jax.ShapedArray",
        by="core.avals:adapt_shaped_array",
        change="Takes named_shape, sharding, vma, manual_axis_type and memory_space. One that the "
        "release lacks must be empty.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="unmapped_aval",
        by="core.avals:adapt_unmapped_aval",
        change="Takes its arguments with or without axis_name.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        "jax.interpreters.partial_eval",
        names="Jaxpr",
        by="core.jaxprs:adapt_jaxpr",
        change="debug_info is optional, and may leave the names unknown.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="ClosedJaxpr",
        by="core.jaxprs:adapt_closed_jaxpr",
        change="Takes the keyword jaxpr on every release.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="Var",
        by="core.jaxprs:adapt_var",
        change="Takes an abstract value, with or without a count and a suffix before it.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="JaxprEqn",
        by="core.jaxprs:adapt_equation",
        change="ctx is optional, and effects may be spelt effs.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="new_jaxpr_eqn",
        by="core.jaxprs:adapt_new_jaxpr_eqn",
        change="Takes ctx on every release.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="gensym",
        by="core.jaxprs:adapt_gensym",
        change="Takes jaxprs and a suffix, a suffix alone, or nothing.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        *_CORE,
        names="get_opaque_trace_state",
        by="core.trace_state:adapt_get_opaque_trace_state",
        change="convention is optional.",
        steady=NO_CALL,
        legacy=KeepWhile(lambda known: known["convention"].default == "flax"),
    ),
    Supplied(*_CORE, names="DebugInfo", by="core.debug_info"),
    Supplied("jax.core.JaxprDebugInfo", by="core.debug_info:DebugInfo"),
    Supplied(
        "jax.core",
        "jax._src.core",
        names="check_valid_jaxtype traverse_jaxpr_params",
        by="core.jaxprs",
    ),
    Supplied("jax.core.trace_ctx", "jax._src.core.trace_ctx", by="core.trace_state"),
    Supplied("jax.core.unsafe_get_current_trace_DO_NOT_USE", by="core.trace_state:current_trace"),
    Supplied(
        *_CORE,
        names="""
            nonempty_axis_env_DO_NOT_USE unsafe_am_i_under_a_jit_DO_NOT_USE
            unsafe_am_i_under_a_vmap_DO_NOT_USE unsafe_get_axis_names_DO_NOT_USE
        """,
        by="core.trace_state",
    ),
    Supplied(*_CORE, names="CallPrimitive call_impl", by="core.call_primitives"),
    Supplied("jax.core.call", "jax._src.core.call", by="core.call_primitives"),
    Supplied(
        "jax.extend.core",
        "jax.extend.core.primitives",
        names="create_call_primitive register_call_primitive_rules",
        by="core.call_primitives",
    ),
    Supplied(
        "jax.core",
        names="""
            diff_dim diff_shape dilate_shape greater_equal_dim greater_equal_shape
            is_special_dim_size max_dim min_dim non_negative_dim same_shape_sizes stride_shape
            sum_dim sum_shapes symbolic_equal_dim symbolic_equal_one_of_dim symbolic_equal_shape
        """,
        by="core.dimensions",
    ),
    Moved("jax.ffi.abstract_token", "jax.core.abstract_token", "jax._src.core.abstract_token"),
    Supplied("jax.core", names="NamedShape as_named_shape", by="core.dimensions"),
    Gone(
        "jax.experimental.cur_qdd",
        advice="Mutable high-level types are absent here. Use jax.new_ref, or compat.Variable.",
    ),
    Moved("jax.jaxpr_util", "jax._src.jaxpr_util"),
    Moved("jax.core.lu", "jax._src.linear_util"),
    Gone("jax.core.dtypes", advice="Use jax.dtypes."),
    Moved(
        "jax.interpreters.ad.source_info_util",
        "jax.core.source_info_util",
        "jax._src.source_info_util",
    ),
    Moved(
        "jax.core",
        "jax._src.core",
        names="""
            aval_mapping_handlers axis_frame AxisName AxisSize canonicalize_dim canonicalize_shape
            check_eqn check_type concretization_function_error ConcretizationTypeError
            custom_typechecks dedup_referents definitely_equal dilate_dim dimension_as_value DimSize
            divide_shape_sizes escaped_tracer_error EvalTrace extend_axis_env_nd full_lower
            get_referent InputType is_constant_dim is_constant_shape is_dim is_empty_shape
            JaxprPpContext JaxprPpSettings join_effects leaked_tracer_error literalable_types
            maybe_find_leaked_tracers no_axis_name OutputType pp pp_aval pp_eqn pp_eqn_rules pp_eqns
            pp_jaxpr pp_jaxpr_eqn_range pp_jaxpr_skeleton pp_jaxprs pp_kv_pair pp_kv_pairs pp_var
            pp_vars reset_trace_state same_referent Shape stride_dim trace_state_clean
            TRACER_LEAK_DEBUGGER_WARNING TracerArrayConversionError TracerIntegerConversionError
            typecheck typecompat typematch UnexpectedTracerError
        """,
    ),
    Moved(
        "jax.core",
        "jax._src.core",
        names="InDBIdx OutDBIdx",
        advice=_DYNAMIC,
        inert=True,
    ),
    Moved(
        "jax.core.substitute_vars_in_output_ty",
        "jax._src.core.substitute_vars_in_output_ty",
        advice=_DYNAMIC,
    ),
    Moved("jax.core.used_axis_names_jaxpr", "jax._src.core.used_axis_names_jaxpr", advice=_NAMED),
    Moved("jax.core.OpaqueTraceState", "jax._src.core.OpaqueTraceState", advice=_OPAQUE),
    Moved("jax.core.MapPrimitive", "jax._src.core.MapPrimitive", advice=_PMAP, inert=True),
    Moved("jax.core.str_eqn_compact", "jax._src.core.str_eqn_compact", advice=_PRINT),
    Moved("jax.core", "jax._src.util", names="tuple_delete tuple_insert"),
    Moved(
        "jax.core.ConcreteArray", "jax.interpreters.xla.ConcreteArray", advice=_CONCRETE, inert=True
    ),
    Moved(
        "jax.extend.core.array_types",
        "jax.abstract_arrays.array_types",
        "jax.interpreters.pxla.array_types",
    ),
    Moved(
        "jax.extend.core",
        "jax.core",
        names="""
            AbstractToken check_jaxpr concrete_or_error DropVar Effect Effects find_top_trace
            jaxpr_as_fun jaxprs_in_params Literal mapped_aval no_effects
            primal_dtype_to_tangent_dtype Primitive subjaxprs Token valid_jaxtype
        """,
    ),
    Moved(
        "jax.extend.core",
        "jax.core",
        names="set_current_trace take_current_trace TraceTag",
        advice=_CURRENT,
    ),
    Moved(
        "jax.extend.core",
        "jax.errors",
        "jax.core",
        names="InconclusiveDimensionOperation JaxprTypeError",
    ),
    Moved(
        "jax.extend.core.eval_jaxpr_transpose",
        "jax.extend.core.primitives.eval_jaxpr_transpose",
        advice=_TRANSPOSE,
    ),
    Moved("jax.interpreters.traceback_util", "jax.core.traceback_util"),
    Gone("jax.core.stash_axis_env", advice=_AXIS_ENV),
    Revived("jax.core.extend_axis_env", revived_by="small_names", advice=_AXIS_ENV),
    Gone("jax.core.raise_to_shaped_mappings", advice=_CONCRETE),
    Inert("jax.core.DShapedArray", advice=_DYNAMIC),
    Revived(
        "jax.core", names="lattice_join UnshapedArray", revived_by="small_names", advice=_LATTICE
    ),
    Gone(
        "jax.core",
        names="""
            do_subst_axis_names_jaxpr join_named_shapes subst_axis_names
            subst_axis_names_eqn subst_axis_names_jaxpr subst_axis_names_var used_axis_names
        """,
        advice=_NAMED,
    ),
    Gone(
        "jax.core",
        names="jaxpr_uses_outfeed outfeed_primitives primitive_uses_outfeed",
        advice=_OUTFEED,
    ),
    Gone(
        "jax.core",
        names="""
            apply_todos call_bind_with_continuation map_bind map_bind_with_continuation
            new_base_main process_env_traces_call process_env_traces_map
        """,
        advice=_STACK,
    ),
    Revived(
        "jax.core",
        names="cur_sublevel MainTrace Sublevel ThreadLocalState TraceStack TraceState",
        revived_by="trace_stack",
        advice=_STACK,
    ),
    Revived(
        "jax.core",
        names="new_main new_sublevel raise_as_much_as_possible",
        revived_by="old_traces",
        advice=_STACK,
    ),
    Inert("jax.core.NameGatheringSubst", advice=_NAMED),
    Gone("jax.core", names="collections namedtuple partial ref total_ordering", advice=_STANDARD),
    Revived("jax.core.thread_local_state", revived_by="trace_stack", advice=_THREAD_STATE),
    Gone("jax.core.token", advice=_TOKEN),
]
