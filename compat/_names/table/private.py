"""JAX's and jaxlib's internals that old libraries import. See also `legacy.successors`."""

from ..entries import (
    ADAPT,
    NO_CALL,
    Adapted,
    Moved,
    Revived,
    Supplied,
)

_SPARSE = """
    coo_fromdense coo_matmat coo_matvec coo_todense csr_fromdense csr_matmat csr_matvec csr_todense
"""
_PICKLED = "Only pickles name it."

ENTRIES = [
    Adapted(
        "jax._src.api._jvp",
        by="private.wrapped_derivatives:jvp",
        change="It took a WrappedFun, and from 0.10.2 takes a plain function.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax._src.api._vjp",
        by="private.wrapped_derivatives:vjp",
        change="It took a WrappedFun and reduce_axes, and is gone from 0.10.2.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Revived(
        "jaxlib.gpu_sparse",
        names=" ".join(f"{gpu}_{op}" for gpu in ("cuda", "rocm") for op in _SPARSE.split()),
        revived_by="small_names:gpu_lowering",
        advice="Use jax.experimental.sparse.",
    ),
    Moved("jax._src.api_util.check_callable", "jax._src.api._check_callable"),
    Moved("jax._src.pjit.jit_p", "jax._src.pjit.pjit_p"),
    Moved(
        "jax._src.api_util.infer_argnums_and_argnames", "jax._src.api._infer_argnums_and_argnames"
    ),
    Moved("jax._src.compiler.backend_compile", "jax._src.dispatch.backend_compile"),
    Moved("jax._src.xla_bridge._backends", "jax.lib.xla_bridge._backends"),
    Revived(
        "jax._src.linear_util.annotate",
        revived_by="staging",
        advice="Pass the input types to the function that traces.",
    ),
    Revived(
        "jax._src.tree_util._registry",
        revived_by="tree_registry:REGISTRY",
        advice="Use compat.jax.tree_util.is_tree_node and flatten_one_level.",
    ),
    Revived("jax._src.prng.PRNGKeyArrayImpl", revived_by="pickles:Key", advice=_PICKLED),
    Revived("jax._src.partition_spec.unpickle_pspec", revived_by="pickles", advice=_PICKLED),
    Revived(
        "jax._src.dtypes.is_python_scalar",
        revived_by="small_names",
        advice="Ask jax.typeof(x).weak_type.",
    ),
    Revived(
        "jax._src.sharding_impls.is_unspecified",
        "jax.interpreters.pxla._is_unspecified",
        revived_by="small_names:is_unspecified",
        advice="Test for an UnspecifiedValue.",
    ),
    Supplied(
        "jaxlib.gpu_sparse", names="cuda_is_supported rocm_is_supported", by="private.gpu_sparse"
    ),
]
