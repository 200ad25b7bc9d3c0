import collections
import types

import pytest

import compat
from compat.brainpy import sharding
from tests.brainpy.sharding_programs import MATRIX, PROGRAMS, QUARTERS, VECTOR
from tests.sharding.placement import LINE, shards


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_gives_what_it_gives_on_brainpy(program):
    program(sharding, compat.Variable)


def test_any_wrapper_changes_in_place_and_only_if_all_can():
    box, pair = types.SimpleNamespace(value=VECTOR), collections.namedtuple("Pair", "key value")
    with pytest.raises(ValueError, match=r"Cannot partition x\[1\]"):
        sharding.partition_by_axname([box, MATRIX], ["x"], LINE)
    assert box.value is VECTOR
    same, rebuilt = sharding.partition_by_axname([box, pair("k", VECTOR)], ["x"], LINE)
    assert same is box
    assert shards(box.value) == shards(rebuilt.value) == QUARTERS
