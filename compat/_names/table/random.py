"""jax.random, and the dtypes of its keys."""

from ..entries import (
    ADAPT,
    BY_KEYWORDS,
    EVERY_CALL,
    KEEP,
    NO_CALL,
    Adapted,
    Gone,
    Moved,
    Steady,
    Supplied,
)

ENTRIES = [
    Moved(
        *("jax.random.PRNGKeyArray", "jax.random.KeyArray"),
        *("jax._src.random.prng.PRNGKeyArray", "jax._src.prng.PRNGKeyArray"),
    ),
    Moved(
        "jax.random.default_prng_impl",
        *("jax._src.random.core.default_prng_impl", "jax._src.random.default_prng_impl"),
    ),
    Adapted(
        "jax.random.PRNGKey",
        by="random.keys",
        change="Takes `impl`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.random",
        names="key wrap_key_data",
        by="random.keys",
        change="Takes `impl` or `dtype`.",
        steady=BY_KEYWORDS,
        legacy=ADAPT,
    ),
    Supplied(
        "jax.random",
        names="clone key_dtype key_impl rbg_key threefry2x32_key unsafe_rbg_key",
        by="random.keys",
    ),
    Supplied("jax.dtypes", names="extended prng_key", by="random.keys"),
    Adapted(
        *("jax.dtypes.issubdtype", "jax.numpy.issubdtype"),
        by="random.keys",
        change="Knows `prng_key` and `extended`.",
        steady=EVERY_CALL,
        legacy=KEEP,
    ),
    Supplied("jax.random", names="lognormal triangular", by="random.samplers"),
    Adapted(
        "jax.random.shuffle",
        by="random.samplers",
        change="Is `permutation` with `independent=True`, with no warning.",
        steady=NO_CALL,
        legacy=ADAPT,
    ),
    Adapted(
        "jax.random.rademacher",
        by="random.samplers",
        change="`shape` is optional.",
        steady=Steady(least=2),
        legacy=ADAPT,
    ),
    Gone("jax.random.Key", advice="Annotate keys as jax.Array."),
    Supplied("jax.random.binomial", by="random.binomial"),
    Gone(
        "jax.random.multinomial",
        advice="Count jax.random.categorical draws with jax.numpy.bincount.",
    ),
]
