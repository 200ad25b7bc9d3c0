"""Wrapped functions and small helpers: `jax.util`, `jax.api_util` and `linear_util`."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    NO_CALL,
    Adapted,
    Gone,
    Moved,
    Supplied,
)

_DLPACK = "Hand the array itself to the other library's from_dlpack."
_JAX = "Import jax itself."

ENTRIES = [
    Adapted(
        "jax.extend.linear_util.wrap_init",
        "jax.linear_util.wrap_init",
        by="util.linear_util:adapt_wrap_init",
        change="debug_info is optional, and leaving it out gives no warning.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Supplied(
        "jax.extend.linear_util",
        names="transformation2 transformation_with_aux2",
        by="util.linear_util",
    ),
    Supplied("jax.api_util.debug_info", by="core.debug_info"),
    Adapted(
        "jax.api_util.donation_vector",
        by="util.helpers:adapt_donation_vector",
        change="Takes args and kwargs, with or without donate_argnames, or their tree.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Moved(
        "jax.api_util.safe_map",
        "jax.util.safe_map",
        "jax.core.safe_map",
        "jax.core.map",
        "jax._src.util.safe_map",
    ),
    Moved("jax.util.safe_zip", "jax.core.safe_zip", "jax.core.zip", "jax._src.util.safe_zip"),
    Supplied(
        "jax.util",
        "jax._src.util",
        names="split_dict split_list_checked split_merge",
        by="util.helpers",
    ),
    Supplied(
        "jax.util", "jax.core", "jax._src.util", names="as_hashable_function", by="util.helpers"
    ),
    Moved("jax.curry", "jax._src.util.curry"),
    Supplied("jax.util.wrap_name", "jax.interpreters.pxla.wrap_name", by="util.helpers"),
    Moved("jax.api_util.flatten_fun_nokwargs", "jax.flatten_fun_nokwargs"),
    Moved(
        "jax.extend.linear_util",
        "jax.linear_util",
        names="""
            cache merge_linear_aux StoreException transformation transformation_with_aux WrappedFun
        """,
    ),
    Moved(
        "jax.util",
        "jax._src.util",
        names="cache HashableFunction split_list subvals toposort unzip2 wraps",
    ),
    Moved("jax.util.jax", "jax.lib.xla_extension.jax", advice=_JAX),
    Gone("jax.util.to_dlpack", advice=_DLPACK),
]
