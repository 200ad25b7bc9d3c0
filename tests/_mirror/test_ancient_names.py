"""Names from before JAX 0.4.13, through the mirror and under `legacy`."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from compat._names.table import by_path
from tests._mirror.calls import calls, calls_in
from tests.helpers import run_script

API = [path[8:] for path in by_path() if path.startswith("jax.api.") and path[-1] != "*"]


@calls_in("jax.ops", "index index_update index_add index_mul index_min index_max")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("index_update", [1, 3, 3]),
        ("index_add", [1, 5, 7]),
        ("index_mul", [1, 6, 12]),
        ("index_min", [1, 2, 3]),
        ("index_max", [1, 3, 4]),
    ],
)
def test_indexed_updates_take_numpy_arrays_and_tracers(name, expected):
    ops = compat.jax.ops
    update = functools.partial(getattr(ops, name), idx=ops.index[1:], y=3)
    x = np.array([1, 2, 4], np.float32)
    assert update(x).tolist() == jax.jit(update)(x).tolist() == expected
    assert x.tolist() == [1, 2, 4]


def test_an_update_is_made_in_the_wider_type_and_cast_back():
    ops = compat.jax.ops
    result = ops.index_mul(jnp.array([4, 4]), 0, 1.5)
    assert (result.tolist(), result.dtype) == ([6, 4], np.int32)
    assert ops.index_update(jnp.zeros(2, bool), 1, 1).tolist() == [False, True]


def test_an_update_takes_each_kind_of_index_and_has_a_gradient():
    ops = compat.jax.ops
    assert ops.index_add(jnp.zeros(3), [0, 0, 2], 1.0).tolist() == [2, 0, 1]
    assert ops.index_update(jnp.zeros(2), 5, 1.0, True, True).tolist() == [0, 0]
    column = ops.index_update(jnp.zeros((2, 2)), ops.index[..., 1], jnp.array([3.0, 4.0]))
    assert column.tolist() == [[0, 3], [0, 4]]
    assert jax.grad(lambda y: ops.index_add(jnp.zeros(3), ops.index[:2], y).sum())(1.0) == 2


@calls("jax.tree_multimap")
def test_tree_multimap_lets_none_match_anything():
    multimap = compat.jax.tree_util.tree_multimap
    assert multimap(lambda a, b: a + b, [1, None], [2, [3]]) == [3, None]
    assert multimap(lambda a: a is None, [1, None], is_leaf=lambda x: x is None) == [False, True]


@calls("jax.interpreters.xla.DeviceArray", "jax.interpreters.xla.Device")
def test_a_device_array_is_an_array_that_is_not_traced():
    from compat.jax.interpreters import xla
    from compat.jaxlib.xla_extension import DeviceArrayBase

    for kind in (xla.DeviceArray, xla._DeviceArray, compat.jax.xla.DeviceArray, DeviceArrayBase):
        assert isinstance(jnp.ones(1), kind)
        assert not isinstance(np.ones(1), kind)
        assert not jax.jit(lambda x, kind=kind: isinstance(x, kind))(1.0)
    assert isinstance(jax.devices()[0], xla.Device)


@calls_in("jax.api", " ".join(API))
@calls_in("jax.lib.xla_bridge", "device_count local_device_count process_index")
def test_jax_api_is_jax():
    from compat.jax import api
    from compat.jax.lib import xla_bridge

    assert [name for name in API if getattr(api, name) is not getattr(compat.jax, name)] == []
    assert api.jit(api.grad(api.partial(jnp.multiply, 3.0)))(1.0) == 3
    assert xla_bridge.device_count() == xla_bridge.local_device_count() == len(jax.devices())
    assert xla_bridge.process_index() == 0


@calls_in("jax.numpy", "alen msort")
@calls_in("jax.experimental.ann", "approx_max_k approx_min_k")
def test_functions_of_arrays():
    old, x = compat.jax, jnp.array([[2.0, 1.0], [0.0, 3.0]])
    assert old.numpy.msort(x).tolist() == [[0, 1], [2, 3]]
    assert [old.numpy.alen(each) for each in (x, x[0, 0], 1.0, [1, 2, 3])] == [2, 1, 1, 3]
    assert old.experimental.ann.approx_max_k(x, 1)[0].tolist() == [[2], [3]]
    assert old.experimental.ann.approx_min_k(x, 1)[0].tolist() == [[1], [0]]


@calls_in("jax.profiler", "StepTraceContext TraceContext trace_function")
def test_the_profilers_first_names():
    profiler = compat.jax.profiler
    with profiler.StepTraceContext("step", step_num=1), profiler.TraceContext("part"):
        assert profiler.trace_function(lambda x: x + 1)(1) == 2


@calls("jax.experimental.maps.Mesh", "jax.experimental.PartitionSpec")
@calls("jax.sharding.MeshPspecSharding")
def test_the_first_homes_of_sharding():
    from compat.jax.experimental import PartitionSpec
    from compat.jax.experimental.maps import Mesh
    from compat.jax.sharding import MeshPspecSharding

    sharding = MeshPspecSharding(Mesh(np.array(jax.devices()[:1]), ("i",)), PartitionSpec("i"))
    assert jax.device_put(np.ones(2), sharding).sharding.spec[0] == "i"


OLD_CODE = """
import jax, jax.numpy as jnp, jaxlib.xla_extension
import jax.experimental.optimizers
from jax import api, partial, tree_multimap, ad_util
from jax.api import grad
from jax.experimental import stax, PartitionSpec
from jax.experimental.maps import Mesh
from jax.experimental.stax import Dense, Relu
from jax.interpreters import xla
from jax.interpreters.xla import _DeviceArray
from jax.ops import index, index_add
from jax.test_util import check_close
from jax.util import partial as other

x = index_add(jax.ops.index_update(jnp.zeros(3), 1, 5.0), index[2:], 1.0)
start, step, read = jax.experimental.optimizers.sgd(0.5)
kinds = xla.DeviceArray, xla._DeviceArray, _DeviceArray, jax.xla.DeviceArray, jnp.DeviceArray
kinds += jaxlib.xla_extension.DeviceArrayBase, jax.lib.xla_client.Buffer
check_close(x, x)
print(
    jnp.msort(x).tolist(),
    stax.serial(Dense(2), Relu)[0](jax.random.PRNGKey(0), (1, 3))[0],
    read(step(0, jnp.ones(()), start(jnp.ones(())))),
    tree_multimap(jax.lax.partial(max, 2), [1], [3]),
    api.jit(grad(partial(jnp.multiply, 3.0)))(1.0),
    all(isinstance(x, kind) for kind in kinds),
)
"""
PRINTED = "[0.0, 1.0, 5.0] (1, 2) 0.5 [3] 3.0 True\n"
# The warnings are 0.4.13's own, and the log says that a seed gives other numbers.
QUIET = "import logging, warnings; logging.disable(); warnings.simplefilter('ignore')\n"


def test_old_code_runs_unedited_under_legacy():
    assert run_script(f"{QUIET}import compat.legacy; compat.legacy.install(){OLD_CODE}") == PRINTED


def test_old_code_runs_once_it_is_migrated():
    pytest.importorskip("libcst")
    from compat.migrate import checker, rewrite

    assert checker.runs_on(checker.check(OLD_CODE)) == 0
    result = rewrite(OLD_CODE)
    assert result.notes == []
    assert [finding for finding in checker.check(result.source) if finding.excludes] == []
    assert run_script(result.source) == PRINTED


def test_what_cannot_come_back_has_advice():
    with pytest.raises(ImportError, match=r"numpy\.testing"):
        from compat.jax.test_util import JaxTestCase  # noqa: F401
    with pytest.raises(ImportError, match="optax"):
        from compat.jax.experimental import optix  # noqa: F401
