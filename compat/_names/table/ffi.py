"""jax.ffi, which was jax.extend.ffi."""

from ..entries import (
    BY_KEYWORDS,
    KEEP,
    NO_CALL,
    Adapted,
    Gone,
    KeepWhile,
    Moved,
    Supplied,
)

_HOMES = ("jax.ffi", "jax.extend.ffi")

ENTRIES = [
    Adapted(
        *_HOMES,
        names="ffi_call",
        by="ffi.calls",
        change="Returns a function, or calls it if given operands or attributes. Takes "
        "`vectorized` or any `vmap_method`, layouts, aliases and the untyped API versions.",
        steady=BY_KEYWORDS,
        legacy=KeepWhile(lambda known: "vmap_method" not in known),
    ),
    Adapted(
        *_HOMES,
        names="ffi_lowering",
        by="ffi.handlers",
        change="Honours layouts and the untyped API versions.",
        steady=NO_CALL,
        legacy=KEEP,
    ),
    Supplied(*_HOMES, names="pycapsule register_ffi_target", by="ffi.handlers"),
    Moved(
        *_HOMES,
        names="include_dir",
        advice="jaxlib ships the FFI's headers from 0.4.29. An untyped handler needs none.",
    ),
    Moved(
        *("jax.ffi", "jax._src.ffi"),
        names="build_ffi_lowering_function",
        advice="Use ffi_lowering: the owner of its rule's results is the operation.",
    ),
    Gone(
        "jax.ffi.register_ffi_target_as_batch_partitionable",
        advice="Call the handler within compat.shard_map, or use compat.CustomOp with split.",
    ),
    Gone(
        *("jax.ffi.register_ffi_type", "jax.ffi.register_ffi_type_id"),
        advice="register_ffi_type_id takes a capsule, and from JAX 0.8.3 register_ffi_type takes a "
        "dictionary of them. Before 0.5.0, keep the state outside XLA.",
    ),
]
