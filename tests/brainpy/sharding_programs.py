"""Programs that take a sharding module and a class of variable, to run on brainpy and on compat."""

import jax
import numpy as np
import pytest
from jax.sharding import NamedSharding
from jax.sharding import PartitionSpec as P

from tests.sharding.placement import DEVICES, GRID, LINE, blocks, shards

VECTOR = np.arange(8, dtype="f4")
MATRIX = VECTOR.reshape(2, 4)
QUARTERS = {1: [0, 1], 0: [2, 3], 3: [4, 5], 2: [6, 7]}


def bare(array):
    return getattr(array, "value", array)


def default_meshes_nest(sharding, _):
    with sharding.device_mesh(LINE.devices, [sharding.NEU_AXIS]) as outer:
        with sharding.device_mesh(GRID.devices.tolist(), ("pre", "post")) as inner:
            assert sharding.get_sharding(["post", "time"]) == NamedSharding(inner, P("post", None))
        assert sharding.get_sharding(["post", "neuron"]) == NamedSharding(outer, P(None, "neuron"))
        assert sharding.get_sharding() is None
    assert (outer.device_ids.tolist(), inner.shape) == ([1, 0, 3, 2], {"pre": 2, "post": 2})
    assert sharding.get_sharding(["neuron"]) is None
    assert sharding.get_sharding(axis_names=["y"], mesh=GRID) == NamedSharding(GRID, P("y"))


def arrays_are_sharded_by_name(sharding, _):
    with sharding.device_mesh(GRID.devices, [sharding.PRE_AXIS, sharding.POST_AXIS]):
        tiles = sharding.partition({"w": [MATRIX]}, ["pre", "post"])["w"][0]
        columns = sharding.partition_by_axname(MATRIX, [sharding.BATCH_AXIS, "post"])
    assert shards(bare(tiles)) == {2: [[0, 1]], 0: [[2, 3]], 3: [[4, 5]], 1: [[6, 7]]}
    assert blocks(bare(columns)) == {2: "0:2 0:2", 0: "0:2 2:4", 3: "0:2 0:2", 1: "0:2 2:4"}
    assert shards(bare(sharding.partition_by_axname(VECTOR, ["x"], mesh=LINE))) == QUARTERS


def variables_are_sharded_in_place(sharding, variable_type):
    variable = variable_type(VECTOR)
    tree = sharding.partition_by_sharding([variable, "name", 3], NamedSharding(LINE, P("x")))
    assert tree[0] is variable
    assert tree[1:] == ["name", 3]
    assert shards(variable.value) == QUARTERS
    kept = sharding.keep_constraint({"v": variable, "n": 3})
    assert isinstance(kept["v"], jax.Array)
    assert (shards(kept["v"]), kept["n"]) == (QUARTERS, 3)
    assert shards(jax.jit(lambda: sharding.keep_constraint(variable) + 0)()) == QUARTERS
    assert sharding.partition(variable, DEVICES[2]) is variable
    assert blocks(variable.value) == {2: "0:8"}


def nothing_moves_without_a_sharding_or_a_mesh(sharding, variable_type):
    tree = [VECTOR, variable_type(VECTOR)]
    assert sharding.partition(tree) is sharding.partition_by_sharding(tree) is tree
    assert sharding.partition(tree, ["x"]) is sharding.partition_by_axname(tree) is tree


def mistakes_are_refused(sharding, variable_type):
    for leaf in (MATRIX, variable_type(MATRIX)):
        with pytest.raises(ValueError, match=r"\(2, 4\)"):
            sharding.partition_by_axname(leaf, ["x"])
    with pytest.raises(ValueError, match="divi"):
        sharding.partition_by_axname(VECTOR[:6], ["x"], LINE)
    for function, wrong in [(sharding.partition, "x"), (sharding.partition_by_sharding, ["x"])]:
        with pytest.raises(TypeError, match="Sharding"):
            function(VECTOR, wrong)


PROGRAMS = [
    default_meshes_nest,
    arrays_are_sharded_by_name,
    variables_are_sharded_in_place,
    nothing_moves_without_a_sharding_or_a_mesh,
    mistakes_are_refused,
]
