"""Where to look for a name that one of JAX's private modules has lost.

In each pair, a name that both modules ever had at once was one object.
"""

SUCCESSORS = {
    f"jax._src.{module}": [f"jax.{each}".rstrip(".") for each in later.split(" ")]
    for module, later in {
        "abstract_arrays": "abstract_arrays",
        "api": "",
        "api_util": "api_util",
        "core": "core",
        "extend.ffi": "ffi",
        "interpreters.ad": "interpreters.ad",
        "interpreters.batching": "interpreters.batching",
        "interpreters.mlir": "interpreters.mlir",
        "interpreters.partial_eval": "interpreters.partial_eval",
        "interpreters.xla": "interpreters.xla",
        "lax.lax": "lax",
        "lib": "lib",
        "numpy.lax_numpy": "numpy _src.numpy.array_creation _src.numpy.einsum "
        "_src.numpy.scalar_types",
        "numpy.setops": "numpy",
        "prng": "_src.random.prng _src.random.threefry2x32 _src.random.rbg",
        "random": "_src.random.core random",
        "tree_util": "tree_util",
        "util": "util",
        "xla_bridge": "lib.xla_bridge",
    }.items()
}
