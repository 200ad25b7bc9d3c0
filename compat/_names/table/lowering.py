"""Lowering rules: `jax.interpreters.mlir`, `jax.extend.mlir` and `jaxlib.hlo_helpers`."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    NO_CALL,
    Adapted,
    Gone,
    Moved,
    Supplied,
)

_MLIR = "jax.interpreters.mlir"
_HELPERS = "jaxlib.hlo_helpers"
_DIALECTS = "arith builtin chlo func math memref mhlo mpmd scf sdy sparse_tensor stablehlo vector"
_BINDINGS = ("ir", "passmanager", *(f"dialects.{name}" for name in _DIALECTS.split()))
_NOT_IN_MLIR = (
    "The MLIR in this jaxlib lacks it. For an operation, use its class (AddOp for add), "
    "or lower a function with jax.interpreters.mlir.lower_fun."
)

_PARAMETERS = "Pass the platform to jax.jit(...).lower as _experimental_lowering_platform."
_REPLICAS = "There are no replicas: pmap is a jit of a shard_map. Use SPMDAxisContext."
_TREES = "Use flatten_ir_values and unflatten_ir_values_like_types of this module."
_COMPUTATION = (
    "The XLA builder is gone. Register a builder's rule in jax.interpreters.xla.translations, or "
    "lower a function with lower_fun."
)
_ATTRIBUTE = "Build the attribute with its class, such as ir.IntegerAttr or ir.StringAttr."
_CONTEXT = "Make a context with jax.interpreters.mlir.make_ir_context()."
_TO_STABLEHLO = "Get StableHLO from jax.jit(f).lower(...).compiler_ir()."
_POLY = "Use the symbolic shapes of jax.export."

ENTRIES = [
    Adapted(
        _MLIR,
        names="custom_call",
        by="lowering.custom_call:adapt_mlir_custom_call",
        change="Takes out_types and operands by position, or result_types and operands by keyword.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        _HELPERS,
        names="custom_call",
        by="lowering.custom_call:adapt_helpers_custom_call",
        change="With out_types, returns the results; with result_types=, the operation.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="aval_to_ir_type aval_to_ir_types shape_tensor",
        by="lowering.mlir:adapt_context_first",
        change="The module's context, which comes first, is optional.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="ir_constant",
        by="lowering.mlir:adapt_ir_constant",
        change="Takes canonicalize_types, const_lowering and aval.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="ir_constants",
        by="lowering.mlir:adapt_ir_constants",
        change="Takes canonicalize_types, const_lowering and aval.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="register_lowering",
        by="lowering.mlir:adapt_register_lowering",
        change="Takes inline and cacheable.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="emit_python_callback",
        by="lowering.mlir:adapt_emit_python_callback",
        change="Takes has_side_effect by position or keyword, and keeps the callback alive itself.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="flatten_ir_types flatten_ir_values",
        by="lowering.mlir:adapt_flatten",
        change="Never warns.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        _MLIR,
        names="unflatten_ir_values_like_types",
        by="lowering.mlir:adapt_unflatten",
        change="Never warns.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Supplied(
        _MLIR,
        names="""
            dense_bool_array dense_bool_elements dense_int_array dense_int_array_v6
            flatten_lowering_ir_args
        """,
        by="lowering.mlir",
    ),
    Supplied(
        "jax.extend.mlir",
        "jax._src.interpreters.mlir",
        names="lower_with_sharding_in_types",
        by="lowering.mlir",
    ),
    Supplied(_HELPERS, names="dense_int_array dense_int_array_v6", by="lowering.mlir"),
    Supplied(
        _HELPERS,
        names="""
            DimensionSize ShapeTypePair dtype_to_ir_type ensure_hlo_s32 hlo_add hlo_const hlo_min
            hlo_s32 hlo_u8 mk_result_types_and_shapes shape_dtype_to_ir_type shape_tensor
        """,
        by="lowering.hlo_helpers",
    ),
    Supplied(f"{_HELPERS}.ir_constant", by="lowering.hlo_helpers:hlo_const"),
    Supplied(f"{_HELPERS}.ir_constant_i32", by="lowering.hlo_helpers:hlo_s32"),
    Supplied(f"{_HELPERS}.ir_constant_u8", by="lowering.hlo_helpers:hlo_u8"),
    Moved(
        "jax.extend.mlir",
        "jaxlib._jax.mlir",
        "jax._src.lib.xla_extension.mlir",
        names="hlo_to_stablehlo serialize_portable_artifact",
        advice=_TO_STABLEHLO,
    ),
    Moved(
        "jax.extend.mlir",
        "jaxlib._jax.mlir",
        "jax._src.lib.xla_extension.mlir",
        names="refine_polymorphic_shapes",
        advice=_POLY,
    ),
    Gone(
        "jax.extend.mlir.deserialize_portable_artifact",
        advice="Save and load whole functions with jax.export.",
    ),
    # JAX's modules hand on jaxlib's names, of which each release of MLIR adds and drops some.
    *(
        Moved(
            f"jax.extend.mlir.{name}", f"jaxlib.mlir.{name}", same_object=False, advice=_NOT_IN_MLIR
        )
        for name in _BINDINGS
    ),
    Gone(*(f"jax.extend.mlir.{name}.*" for name in _BINDINGS), advice=_NOT_IN_MLIR),
    Moved(
        "jax.extend.lowering",
        "jax._src.interpreters.mlir",
        names="JaxIrContext upstream_dialects",
        advice=_CONTEXT,
    ),
    Moved("jax.extend.lowering.LoweringRuleContext", "jax.interpreters.mlir.LoweringRuleContext"),
    Moved("jax.interpreters.mlir", "jax._src.interpreters.mlir", names="func_dialect hlo"),
    Moved(
        "jax.interpreters.mlir.ir_attribute",
        "jax._src.interpreters.mlir.ir_attribute",
        advice=_ATTRIBUTE,
    ),
    Moved("jax.interpreters.mlir.MeshAxisName", "jax.interpreters.pxla.MeshAxisName"),
    Gone("jax.interpreters.mlir.xla_computation_to_mlir_module", advice=_COMPUTATION),
    Gone("jax.interpreters.mlir.LoweringParameters", advice=_PARAMETERS),
    Gone("jax.interpreters.mlir.ShapePolyLoweringState", advice=_POLY),
    Gone("jax.interpreters.mlir.ReplicaAxisContext", advice=_REPLICAS),
    Gone(
        "jax.interpreters.mlir",
        names="collective_rules decompose_partition_rules partition_fun",
        advice="Use compat.CustomOp with split, or call the primitive within compat.shard_map.",
    ),
    Gone("jax.interpreters.mlir.ir_tree_registry", advice=_TREES),
]
