"""Builder-style translation rules, and the parts of `xla_client` that they use."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    Adapted,
    Moved,
    Supplied,
)

_CLIENT = ("jaxlib.xla_client", "jax.lib.xla_client")

ENTRIES = [
    Supplied(
        "jax.interpreters.xla",
        "jax._src.interpreters.xla",
        names="backend_specific_translations translations register_translation",
        by="builder",
    ),
    Moved(*_CLIENT, names="Shape PrimitiveType"),
    Supplied(
        *_CLIENT,
        names="ops XlaBuilder XlaOp ShapeIndex dtype_to_etype register_cpu_custom_call_target",
        by="builder",
    ),
    Adapted(
        *_CLIENT,
        names="register_custom_call_target",
        by="builder",
        change="A second handler for one name is an error, where XLA would end the process.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
]
