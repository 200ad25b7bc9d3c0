"""`jax.interpreters.batching`."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    NO_CALL,
    Adapted,
    Gone,
    Inert,
    Moved,
    Supplied,
)

_RAGGED = (
    "Ragged batches are absent here. Pad to a fixed shape and mask, or use jax.lax.ragged_dot."
)
_PLAIN = (
    "Register rule(args, dims, **params) in primitive_batchers, which every release has. It runs "
    "only when an argument is mapped."
)
_HELPERS = "Call defbroadcasting, defvectorized or defreducer on the primitive."
_MATCH = "Use bdim_at_front, broadcast and moveaxis of this module."
_ARRAY = "Use jax.Array."
_ZERO = "Use jax.interpreters.ad.Zero."
_VMAP = "It is a step of jax.vmap that has changed. Call jax.vmap."

ENTRIES = [
    Supplied("jax.interpreters.batching.not_mapped", by="batching"),
    Adapted(
        "jax.interpreters.batching.broadcast",
        by="batching:adapt_broadcast",
        change="mesh_axis is optional.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.interpreters.batching.bdim_at_front",
        by="batching:adapt_bdim_at_front",
        change="Takes mesh_axis=None on every release.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.interpreters.batching.defreducer",
        by="batching:adapt_defreducer",
        change="ident is optional.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.interpreters.batching",
        "jax._src.interpreters.batching",
        names="broadcast_batcher vectorized_batcher",
        by="batching:adapt_elementwise_batcher",
        change="axis_data, which comes second, is optional.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Moved(
        "jax.interpreters.batching",
        "jax._src.interpreters.batching",
        names="""
            AxisSize batch batch_custom_jvp_subtrace batch_jaxpr batch_jaxpr2 batch_jaxpr_axes
            batch_subtrace BatchTrace BatchTracer Elt from_elt_handlers
            FromEltHandler GetIdx is_vmappable make_iota make_iota_handlers MakeIotaHandler MapSpec
            NotMapped spec_types to_elt to_elt_handlers ToEltHandler Vmappable vmappables
            zero_if_mapped ZeroIfMapped
        """,
    ),
    Moved(
        *("jax.interpreters.batching", "jax._src.interpreters.batching"),
        names="flatten_fun_for_vmap",
        advice="Flatten the arguments with jax.tree.flatten.",
    ),
    Moved(
        "jax.interpreters.batching.BatchingRule",
        "jax._src.interpreters.batching.BatchingRule",
        advice=_PLAIN,
        inert=True,
    ),
    Moved("jax.interpreters.batching.vtile", "jax._src.interpreters.batching.vtile", advice=_VMAP),
    Moved("jax.interpreters.batching.moveaxis", "jax._src.util.moveaxis"),
    Moved("jax.interpreters.batching.Array", "jaxlib.xla_extension.Array", advice=_ARRAY),
    Gone(
        "jax.interpreters.batching",
        names="add_batched reducer_batcher zeros_like_batched",
        advice=_HELPERS,
    ),
    Gone("jax.interpreters.batching.matchaxis", advice=_MATCH),
    Gone(
        "jax.interpreters.batching",
        names="fancy_primitive_batchers spmd_axis_primitive_batchers",
        advice=_PLAIN,
    ),
    Gone("jax.interpreters.batching", names="jumble_axis pile_axis", advice=_RAGGED),
    Inert(
        "jax.interpreters.batching",
        names="IndexedAxisSize Jumble JumbleAxis JumbleTy Pile PileAxis PileTy RaggedAxis",
        advice=_RAGGED,
    ),
    Gone("jax.interpreters.batching", names="batch_custom_vjp_bwd from_elt", advice=_VMAP),
    Gone("jax.interpreters.batching.Zeros", advice=_ZERO),
]
