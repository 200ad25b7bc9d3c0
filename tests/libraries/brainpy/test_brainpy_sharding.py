"""The same programs on brainpy 2.6.0's sharding module and on ours."""

import brainpy.math as bm
import jax
import numpy as np
import pytest
from jax.sharding import NamedSharding
from jax.sharding import PartitionSpec as P

from compat.brainpy import sharding as ours
from tests.brainpy.sharding_programs import PROGRAMS
from tests.sharding.placement import LINE, blocks


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("sharding", [bm.sharding, ours], ids=["brainpy", "compat"])
def test_a_program_gives_the_same_with_brainpys_variables(sharding, program):
    program(sharding, bm.Variable)


def test_we_have_all_of_its_public_names_and_constants():
    theirs = {name: value for name, value in vars(bm.sharding).items() if name[0] != "_"}
    assert set(theirs) == set(ours.__all__)
    assert all(getattr(ours, name) == theirs[name] for name in theirs if name.isupper())


@pytest.mark.parametrize("sharding", [bm.sharding, ours], ids=["brainpy", "compat"])
def test_brainpys_array_is_sharded_in_place_and_its_jit_sees_a_variable(sharding):
    quarters = NamedSharding(LINE, P("x"))
    array, variable = bm.arange(8.0), bm.Variable(np.zeros(8, "f4"))
    assert sharding.partition(array, quarters) is array
    assert blocks(array.value) == {1: "0:2", 0: "2:4", 3: "4:6", 2: "6:8"}

    @bm.jit
    def step():
        variable.value = sharding.keep_constraint(variable) + sharding.keep_constraint(array)

    sharding.partition(variable, quarters)
    step(), step()
    assert variable.value.tolist() == list(range(0, 16, 2))
    assert blocks(variable.value) == blocks(array.value)


def test_where_we_differ_brainpy_refuses_or_drops_the_sharding():
    vector = np.ones(8, "f4")
    with bm.sharding.device_mesh(LINE.devices, ["x"]), ours.device_mesh(LINE.devices, ["x"]):
        with pytest.raises(TypeError):
            bm.sharding.partition(vector, [None])
        assert blocks(ours.partition(vector, [None])) == dict.fromkeys(range(4), "0:8")
        with pytest.raises(ValueError, match="Dimensions are mismatch"):
            bm.sharding.partition([vector, 3], ["x"])
        assert ours.partition([vector, 3], ["x"])[1] == 3
        assert blocks(jax.jit(lambda x: bm.sharding.partition(x, ["x"]).value)(vector)) == {
            0: "0:8"
        }
        assert len(set(blocks(jax.jit(lambda x: ours.partition(x, ["x"]))(vector)).values())) == 4
