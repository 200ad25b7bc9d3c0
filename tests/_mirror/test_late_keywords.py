"""Keywords and members that real code lacked on old releases, and results that those got wrong."""

import jax as own
import numpy as np
import pytest

import compat
from compat import jax
from compat._mirror.resolve import resolve
from compat._names.table import old_bugs, output_shardings
from compat.jax import lax
from compat.jax import numpy as jnp
from tests.helpers import run_script

from .calls import calls

X, INDEX = np.float32([1, 2]), np.int32([1, 1])
SCATTER = (X, INDEX[:1], np.float32(5), own.lax.ScatterDimensionNumbers((), (0,), (0,)))
ARGUMENTS = {
    "broadcast": (X, (2,)),
    "broadcast_in_dim": (X, (2, 2), (0,)),
    "broadcasted_iota": (np.int32, (2,), 0),
    "conv_general_dilated": (X[None, None], X[None, None], (1,), "VALID"),
    "dot_general": (X, X, (((0,), (0,)), ((), ()))),
    "gather": (X, INDEX[:1], own.lax.GatherDimensionNumbers((), (0,), (0,)), (1,)),
    "reduce": (X, np.float32(0), own.lax.add, (0,)),
    "einsum": ("i,i", X, X),
    "tensordot": (X, X, 1),
    "bincount": (INDEX,),
    "one_hot": (INDEX, 2),
    "repeat": (X, 2),
    **dict.fromkeys(["reshape", "broadcast_to"], (X, (1, 2))),
    **dict.fromkeys(["dot", "matmul"], (X, X)),
    **dict.fromkeys(["max", "ravel", "sum"], (X,)),
    **dict.fromkeys(["take", "segment_max", "segment_min", "segment_prod"], (X, INDEX)),
    **dict.fromkeys(["scatter", "scatter_add", "scatter_max", "scatter_min"], SCATTER),
    "segment_sum": (X, INDEX),
    "scatter_mul": SCATTER,
    "categorical": (X,),
    "permutation": (3,),
    "randint": ((2,), 0, 9),
    "truncated_normal": (0.0, 1.0),
}
SHARDED = [one.paths[0] for entry in output_shardings.ENTRIES for one in entry.expand()]


@calls(*SHARDED)
def test_no_out_sharding_changes_nothing():
    for path in SHARDED:
        arguments = ARGUMENTS.get(path.rpartition(".")[2], ())
        arguments = (own.random.PRNGKey(0), *arguments) if "random" in path else arguments
        function = resolve(path)
        assert function(*arguments, out_sharding=None).tolist() == function(*arguments).tolist()
    assert jnp.arange(3, out_sharding=None).tolist() == [0, 1, 2]


def test_an_out_sharding_that_cannot_be_honoured_is_refused():
    if compat.supports("jax.numpy.zeros", "out_sharding"):
        pytest.skip("no zeros without out_sharding")
    sharding = own.sharding.NamedSharding(compat.make_mesh((4,), ("i",)), jax.P("i"))
    with pytest.raises(NotImplementedError, match="cannot honour out_sharding"):
        jnp.zeros(4, out_sharding=sharding)


@calls("jax.lax.map")
@pytest.mark.parametrize("size", [None, 0, 1, 2, 5, 7])
def test_map_in_batches(size):
    xs = {"a": np.arange(5.0), "b": np.ones((5, 2))}
    total, same = lax.map(lambda x: (x["a"] + x["b"].sum(), x["b"]), xs, batch_size=size)
    assert (total.tolist(), same.shape) == ([2, 3, 4, 5, 6], (5, 2))


@calls("jax.nn.logsumexp", "jax.scipy.special.logsumexp")
def test_logsumexp_leaves_out_what_is_masked():
    x, mask = np.float32([0, 0, np.nan]), np.array([True, True, False])
    value, slope = own.value_and_grad(lambda x: jax.nn.logsumexp(x, where=mask))(x)
    assert (value, slope.tolist()) == (pytest.approx(np.log(2)), [0.5, 0.5, 0])
    assert jax.scipy.special.logsumexp(x, where=np.zeros(3, bool)) == -np.inf


@calls(*old_bugs.MENDED)
def test_what_old_releases_got_wrong_is_right():
    assert jnp.sort_complex(np.int32([[3, 1], [2, 4]])).real.tolist() == [[1, 3], [2, 4]]
    assert jnp.packbits(np.int32([-1, 0, 2])).tolist() == [160]
    assert jax.scipy.special.gamma(-0.5) == pytest.approx(-3.5449077)
    assert np.isnan(jax.scipy.special.ndtri(2.0))


def test_supplied_functions_are_exact_where_it_shows():
    powers = np.arange(-100, 100, dtype="f4")
    is_supplied = not hasattr(own.lax, "log2")  # JAX's own was a rounding off at first.
    np.testing.assert_allclose(lax.log2(2**powers), powers, rtol=0 if is_supplied else 1e-6)
    assert own.grad(lax.one_minus_square)(1e-8) == pytest.approx(-2e-8, rel=1e-6, abs=0)


def test_a_type_has_a_sharding_and_is_still_jaxs_own():
    kind, plain = jax.typeof(np.ones((2, 3), "f4")), jax.core.ShapedArray((2, 3), np.float32)
    assert (tuple(kind.sharding.spec), kind.sharding.mesh.empty) == ((None, None), True)
    assert (type(kind), kind, hash(kind)) == (type(plain), plain, hash(plain))
    assert hasattr(plain, "sharding") == hasattr(own.numpy.ones(1).aval, "sharding")
    made = own.jit(lambda x: jnp.zeros(2, out_sharding=jax.typeof(x).sharding))(X)
    assert made.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("path", "keyword", "expected"),
    [
        ("jax.tree.map", None, True),
        ("jax.extend.core", None, True),
        ("jax.interpreters.ad.Zero.from_value", None, True),
        ("jax.nothing.here", None, False),
        ("jax.lax.map", "batch_size", True),
        ("jax.numpy.clip", "a_min", True),
        ("jax.numpy.zeros", "device", True),
        ("jax.numpy.zeros", "colour", False),
        ("jax.lax.ragged_dot", None, hasattr(own.lax, "ragged_dot")),
    ],
)
def test_supports(path, keyword, expected):
    assert compat.supports(path, keyword) is expected


def test_supports_refuses_what_is_no_path_of_jaxs():
    with pytest.raises(ValueError, match="takes a path"):
        compat.supports("numpy.clip")


def test_a_mock_is_not_kept():
    run_script("""
        import functools
        from unittest import mock
        import jax as own
        from compat import jax

        spy = functools.wraps(own.grad)(lambda f: "spy")
        fakes = {"vmap": lambda f: 0, "grad": spy, "jit": mock.Mock(), "numpy.pi": 3}
        fakes["numpy.sin"] = own.numpy.cos
        for name, fake in fakes.items():
            with mock.patch(f"jax.{name}", fake):
                eval(f"jax.{name}")
        assert (jax.vmap, jax.grad, jax.numpy.sin) == (own.vmap, own.grad, own.numpy.sin)
        assert jax.numpy.pi > 3.14 and jax.jit(abs)(-1) == 1
    """)


def test_a_stand_in_has_its_classs_bases():
    run_script("""
        from compat.jax.core import AbstractValue, ShapedArray

        assert ShapedArray((), "float32", named_shape={}, vma=frozenset()).shape == ()
        assert issubclass(ShapedArray, AbstractValue) and AbstractValue in ShapedArray.__mro__
    """)
