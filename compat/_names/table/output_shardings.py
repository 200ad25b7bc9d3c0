"""The functions that have gained ``out_sharding``, and need nothing else."""

from ..entries import BY_KEYWORDS, KEEP, Adapted

_NAMES = {
    "jax.lax": """
        broadcast broadcast_in_dim broadcasted_iota conv_general_dilated dot_general gather reduce
        reshape scatter scatter_add scatter_max scatter_min scatter_mul
    """,
    "jax.nn": "one_hot",
    "jax.numpy": "bincount broadcast_to dot einsum matmul max ravel repeat sum take tensordot",
    "jax.ops": "segment_max segment_min segment_prod segment_sum",
    "jax.random": """
        bernoulli bits categorical exponential gumbel normal permutation randint truncated_normal
        uniform
    """,
}

ENTRIES = [
    Adapted(
        module,
        names=names,
        by="output_shardings:with_no_out_sharding",
        change="Takes `out_sharding=None`.",
        steady=BY_KEYWORDS,
        legacy=KEEP,
    )
    for module, names in _NAMES.items()
]
