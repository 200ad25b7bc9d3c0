"""The releases on the scoreboard.

Choose a release before you know whether it passes, and keep it when it fails: give it a `cause`.
"""

from __future__ import annotations

from collections.abc import Sequence

from .entry import Entry, Slice

BOARD = (
    # Neural networks
    Entry(
        "flax",
        "0.6.11",
        published="2023-06",
        own_jax="0.4.13",
        workload="flax_linen",
        pins="optax==0.1.5 chex==0.1.7",
        others="dm-tree msgpack pyyaml rich toolz typing-extensions",
        tests=Slice(
            "tests/core/core_lift_test.py tests/core/core_scope_test.py tests/struct_test.py",
            sdist=True,
        ),
    ),
    Entry(
        "flax",
        "0.8.2",
        published="2024-03",
        own_jax="0.4.25",
        workload="flax_linen",
        pins="optax==0.2.2 chex==0.1.86",
        others="msgpack pyyaml rich toolz typing-extensions",
        tests=Slice(
            "tests/core/core_lift_test.py tests/core/core_meta_test.py "
            "tests/linen/linen_meta_test.py",
            sdist=True,
        ),
        ci=True,
    ),
    Entry(
        "flax",
        "0.9.0",
        published="2024-08",
        own_jax="0.4.31",
        workload="flax_nnx",
        pins="optax==0.2.3 chex==0.1.86",
        others="etils msgpack pyyaml rich toolz typing-extensions",
        tests=Slice("flax/nnx/tests/rngs_test.py flax/nnx/tests/module_test.py"),
    ),
    Entry(
        "flax",
        "0.10.4",
        published="2025-02",
        own_jax="0.5.0",
        workload="flax_nnx",
        pins="optax==0.2.4 chex==0.1.89 treescope==0.1.9",
        others="etils msgpack pyyaml rich toolz typing-extensions",
        tests=Slice(
            "tests/nnx/rngs_test.py tests/nnx/spmd_test.py tests/nnx/transforms_test.py::TestJIT "
            "tests/nnx/transforms_test.py::TestGrad",
            sdist=True,
        ),
    ),
    Entry(
        "dm-haiku",
        "0.0.9",
        published="2022-11",
        own_jax="0.4.13",
        workload="haiku",
        pins="jmp==0.0.4",
        others="dm-tree tabulate typing-extensions",
        tests=Slice(
            "haiku/_src/dot_test.py haiku/_src/jaxpr_info_test.py haiku/_src/lift_test.py "
            "haiku/_src/transform_test.py"
        ),
        ci=True,
    ),
    Entry(
        "dm-haiku",
        "0.0.12",
        published="2024-02",
        own_jax="0.4.25",
        workload="haiku",
        pins="jmp==0.0.4 flax==0.8.1",
        others="dm-tree msgpack pyyaml rich tabulate toolz typing-extensions",
        tests=Slice(
            "haiku/_src/jaxpr_info_test.py haiku/_src/random_test.py haiku/_src/stateful_test.py",
            keyword="not (vmap or scan or fori or map_)",
        ),
    ),
    Entry(
        "equinox",
        "0.10.11",
        published="2023-07",
        own_jax="0.4.13",
        workload="equinox",
        pins="jaxtyping==0.2.20 typeguard==4.1.0",
        others="importlib-metadata typing-extensions",
    ),
    Entry(
        "equinox",
        "0.12.1",
        published="2025-03",
        own_jax="0.5.3",
        workload="equinox",
        pins="jaxtyping==0.3.1",
        others="typing-extensions wadler-lindig",
    ),
    Entry(
        "objax",
        "1.7.0",
        published="2023-04",
        own_jax="0.4.13",
        workload="objax",
        others="parameterized pillow six tensorboard",
    ),
    Entry(
        "jraph",
        "0.0.6.dev0",
        published="2022-08",
        own_jax="0.4.13",
        workload="jraph",
        tests=Slice("jraph/_src/models_test.py"),
    ),
    Entry(
        "e3nn-jax",
        "0.20.6",
        published="2024-01",
        own_jax="0.4.23",
        workload="e3nn",
        others="attrs sympy",
        tests=Slice("tests/_src/basic_test.py tests/_src/scatter_test.py"),
    ),
    # Optimisers
    Entry(
        "optax",
        "0.1.4",
        published="2022-11",
        own_jax="0.4.13",
        workload="optax",
        pins="chex==0.1.7",
        others="dm-tree toolz typing-extensions",
        tests=Slice(
            "optax/_src/clipping_test.py optax/_src/combine_test.py "
            "optax/_src/second_order_test.py optax/_src/update_test.py"
        ),
        ci=True,
    ),
    Entry(
        "jaxopt",
        "0.8.2",
        published="2023-11",
        own_jax="0.4.20",
        workload="jaxopt",
    ),
    # Solvers
    Entry(
        "diffrax",
        "0.5.0",
        published="2024-01",
        own_jax="0.4.23",
        workload="diffrax",
        pins="equinox==0.11.3 jaxtyping==0.2.25 lineax==0.0.4 optimistix==0.0.6 typeguard==2.13.3",
        others="typing-extensions",
    ),
    Entry(
        "optimistix",
        "0.0.9",
        published="2024-10",
        own_jax="0.4.34",
        workload="optimistix",
        pins="equinox==0.11.8 jaxtyping==0.2.34 lineax==0.0.7 typeguard==2.13.3",
        others="typing-extensions",
    ),
    Entry(
        "ott-jax",
        "0.4.5",
        published="2024-01",
        own_jax="0.4.23",
        workload="ott",
        pins="equinox==0.11.3 jaxopt==0.8.3 jaxtyping==0.2.25 lineax==0.0.4 typeguard==2.13.3",
        others="typing-extensions",
    ),
    # Probabilistic programming
    Entry(
        "numpyro",
        "0.13.2",
        published="2023-09",
        own_jax="0.4.18",
        workload="numpyro",
        others="multipledispatch tqdm",
        tests=Slice(
            "test/test_handlers.py",
            keyword="test_substitute or test_seed or test_scale or test_block or test_lift",
            sdist=True,
        ),
    ),
    Entry(
        "numpyro",
        "0.18.0",
        published="2025-03",
        own_jax="0.5.3",
        workload="numpyro",
        others="multipledispatch tqdm",
        tests=Slice(
            "test/test_handlers.py",
            keyword="test_substitute or test_seed or test_scale or test_block or test_lift",
            sdist=True,
        ),
    ),
    Entry(
        "blackjax",
        "1.1.0",
        published="2024-01",
        own_jax="0.4.23",
        workload="blackjax",
        pins="chex==0.1.85 jaxopt==0.8.3 optax==0.1.8 fastprogress==1.0.3",
        others="toolz typing-extensions",
        tests=Slice(
            "tests/mcmc/test_metrics.py tests/mcmc/test_uturn.py tests/smc/test_solver.py",
            sdist=True,
        ),
    ),
    Entry(
        "distrax",
        "0.1.5",
        published="2023-11",
        own_jax="0.4.20",
        workload="distrax",
        pins="chex==0.1.85 tensorflow-probability==0.23.0",
        others="cloudpickle decorator dm-tree gast setuptools six toolz typing-extensions",
        tests=Slice(
            "distrax/_src/utils/transformations_test.py distrax/_src/utils/jittable_test.py"
        ),
    ),
    # Simulation
    Entry(
        "jax-md",
        "0.2.8",
        published="2023-08",
        own_jax="0.4.13",
        workload="jax_md",
        pins="chex==0.1.7 dm-haiku==0.0.10 e3nn-jax==0.19.3 flax==0.7.2 jmp==0.0.4 "
        "jraph==0.0.6.dev0 optax==0.1.7",
        others="attrs dm-tree einops ml-collections msgpack pyyaml rich sympy tabulate toolz "
        "typing-extensions",
    ),
    Entry(
        "jax-cfd",
        "0.2.0",
        published="2022-07",
        own_jax="0.4.13",
        workload="jax_cfd",
        pins="tree-math==0.1.0",
        tests=Slice(
            "jax_cfd/base/fast_diagonalization_test.py jax_cfd/base/funcutils_test.py "
            "jax_cfd/base/resize_test.py"
        ),
    ),
    Entry(
        "brainpy",
        "2.3.8",
        published="2023-04",
        own_jax="0.4.13",
        workload="brainpy",
        others="msgpack tqdm",
        tests=Slice("brainpy/_src/test_check.py"),
    ),
    Entry(
        "brainpy",
        "2.4.6",
        published="2023-11",
        own_jax="0.4.20",
        workload="brainpy",
        others="msgpack tqdm",
    ),
    Entry(
        "brainpy",
        "2.5.0",
        published="2024-02",
        own_jax="0.4.23",
        workload="brainpy",
        others="msgpack tqdm",
        own_jax_only="taichi==1.7.0",
        ci=True,
    ),
    Entry(
        "brainpy",
        "2.6.0",
        published="2024-03",
        own_jax="0.4.23",
        workload="brainpy",
        others="msgpack tqdm",
    ),
    Entry(
        "brainstate",
        "0.1.0.post20241125",
        published="2024-11",
        own_jax="0.4.35",
        workload="brainstate",
        pins="brainunit==0.0.3",
        others="tqdm typing-extensions",
        tests=Slice("brainstate/compile"),
    ),
    # Checkpoints and utilities
    Entry(
        "orbax-checkpoint",
        "0.5.3",
        published="2024-02",
        own_jax="0.4.24",
        workload="orbax",
        others="etils[epath,epy] msgpack nest-asyncio protobuf pyyaml tensorstore "
        "typing-extensions",
        tests=Slice(
            "orbax/checkpoint/msgpack_utils_test.py orbax/checkpoint/transform_utils_test.py"
        ),
    ),
    Entry(
        "chex",
        "0.1.85",
        published="2023-11",
        own_jax="0.4.20",
        workload="chex",
        others="cloudpickle dm-tree toolz typing-extensions",
        tests=Slice(
            "chex/_src/fake_test.py chex/_src/restrict_backends_test.py "
            "chex/_src/asserts_test.py::TreeAssertionsTest"
        ),
    ),
    # Interpreters of jaxprs
    Entry(
        "kfac-jax",
        "0.0.6",
        published="2024-04",
        own_jax="0.4.26",
        workload="kfac",
        pins="chex==0.1.86 distrax==0.1.5 optax==0.2.2 tensorflow-probability==0.24.0",
        others="cloudpickle decorator dm-tree gast immutabledict setuptools six toolz "
        "typing-extensions",
        tests=Slice("tests/test_patches_second_moment.py", keyword="num_locations", sdist=True),
    ),
    Entry(
        "oryx",
        "0.2.6",
        published="2024-01",
        own_jax="0.4.23",
        workload="oryx",
        pins="tensorflow-probability==0.23.0",
        others="cloudpickle decorator dm-tree gast setuptools six toolz typing-extensions",
        tests=Slice(
            "oryx/core/interpreters/inverse/inverse_test.py "
            "oryx/core/interpreters/log_prob_test.py oryx/core/interpreters/propagate_test.py"
        ),
    ),
    Entry(
        "quax",
        "0.0.5",
        published="2024-09",
        own_jax="0.4.33",
        workload="quax",
        pins="beartype==0.19.0 equinox==0.11.7 jaxtyping==0.2.34 plum-dispatch==2.5.2 "
        "typeguard==2.13.3",
        others="rich typing-extensions",
    ),
    Entry(
        "folx",
        "0.2.12",
        published="2024-08",
        own_jax="0.4.31",
        workload="folx",
        pins="jaxtyping==0.2.33 typeguard==2.13.3",
        others="parameterized",
    ),
)


def select(names: Sequence[str]) -> list[Entry]:
    """Return the entries with these names, of these libraries or in the group "ci", or else all."""
    chosen = []
    for name in names:
        found = [e for e in BOARD if name in (e.name, e.library) or (name == "ci" and e.ci)]
        if not found:
            known = ", ".join(entry.name for entry in BOARD)
            raise ValueError(f"{name} is not on the board. Use ci, a library or one of {known}.")
        chosen += found
    return list(dict.fromkeys(chosen or BOARD))
