"""JAX's and jaxlib's internals that old libraries import. See also `legacy.successors`."""

from ..entries import (
    ADAPT,
    NO_CALL,
    Adapted,
    Supplied,
)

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
    Supplied(
        "jaxlib.gpu_sparse", names="cuda_is_supported rocm_is_supported", by="private.gpu_sparse"
    ),
]
