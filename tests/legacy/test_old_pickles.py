"""What earlier releases of JAX pickled: arange(3) in a dtype, keys of seed 7, a struct, a spec."""

import copy
import pickle
from pathlib import Path

import jax
import jax.numpy as jnp
import pytest

from compat._names.version_text import numbers

ROWS = [
    line.split("\t")
    for line in Path(__file__).with_name("pickled_by_jax.tsv").read_text().splitlines()
]
EARLIER = [row for row in ROWS if numbers(row[0]) <= numbers(jax.__version__)]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.mark.parametrize(
    ("kind", "stored"), [pytest.param(*row[1:], id=" ".join(row[:2])) for row in EARLIER]
)
def test_it_loads_and_computes(installed, kind, stored):
    loaded = pickle.loads(bytes.fromhex(stored))
    if kind == "struct":
        assert loaded == jax.ShapeDtypeStruct((2, 3), jnp.bfloat16)
        assert jax.eval_shape(jnp.transpose, loaded).shape == (3, 2)
    elif kind == "spec":
        assert loaded == jax.sharding.PartitionSpec("a", None)
    elif kind.endswith("key"):
        assert jax.random.key_data(loaded).tolist() == [0, 7] * (2 if kind == "rbg key" else 1)
        assert jax.jit(lambda key: jax.random.split(key)[0])(loaded).dtype == loaded.dtype
    else:
        assert loaded.dtype.name == ("bfloat16" if kind == "numpy" else kind)
        assert jnp.asarray(loaded).tolist() == [0, 1, 2]
    assert (jnp.ones(1, jnp.bfloat16) + jnp.ones(1)).tolist() == [2]


def test_todays_pickles_stay_whole(installed):
    sharding = jax.sharding.SingleDeviceSharding(jax.devices()[0])
    weak = jax.eval_shape(lambda: 1.0)
    assert pickle.loads(pickle.dumps(weak)) == weak
    placed = jax.ShapeDtypeStruct((2,), "int8", sharding=sharding)
    assert copy.copy(placed).sharding == sharding
    assert b"compat" not in pickle.dumps(jnp.ones(1))
