"""What users stored with an earlier release must open in this one."""

import operator
import pickle
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import compat
from compat import _former_homes
from tests.helpers import ROOT, run_python

pytestmark = pytest.mark.any_jax

OFFSET = 0.5


@numba.njit
def shifted(value):
    return value + OFFSET


@compat.custom_op(out_shapes=lambda x, **_: x)
def stored_op(x, out, scale, table):
    for i in range(x.size):
        out[i] = shifted(scale * x[i]) + table[i]


def test_an_export_of_format_1_runs():
    # It is jax.jit(jax.vmap(lambda x: stored_op(x, scale=2.0, table=[10, 20]))) on float32[3,2].
    assert sys.version_info[:2] == (3, 12), "Store an export for this Python too."
    stored = bytes.fromhex(Path(__file__).with_name("export_format_1.hex").read_text())
    result = compat.load_exported(stored).call(np.arange(6, dtype=np.float32).reshape(3, 2))
    assert result.tolist() == [[10.5, 22.5], [14.5, 26.5], [18.5, 30.5]]


def pickled_on(release):
    """Return what compat 0.1.0 pickled: the mirror's objects by path, and others by a label."""
    file = Path(__file__).with_name(f"pickled_on_jax_{release}.hex")
    return pickle.loads(bytes.fromhex(file.read_text()))


@pytest.mark.parametrize(("release", "count"), [("0.4.23", 141), ("0.12.1", 96)])
def test_pickles_of_0_1_0_load(release, count):
    mirrored, others = pickled_on(release)
    assert len(mirrored) == count
    assert others["op"] is stored_op
    assert others["variable"].value.tolist() == [1, 2]
    assert [value.tolist() for _, value in others["state"].items()] == [[3, 4]]
    assert others["use"] == compat.legacy.Use("jax.tree_map", "old.py", 7)
    assert (others["shard_map"], others["defjvp"]) == (compat.shard_map, compat.brainpy.defjvp)
    assert others["clip"](np.arange(3), a_max=1).tolist() == [0, 1, 1]


def test_what_0_1_0_pickled_on_this_jax_is_what_the_mirror_gives():
    mirrored, others = pickled_on("0.12.1")
    named = {path: found for path, found in mirrored.items() if hasattr(found, "__qualname__")}
    assert len(named) > 80
    assert named == {path: operator.attrgetter(path)(compat) for path in named}
    assert others["split_dict"]({"a": 1}, ["a"]) == [1]
    assert others["named shape"].positional == (2, 3)


def test_what_0_1_0_pickled_on_an_old_jax_works_on_this_one():
    _, others = pickled_on("0.4.23")
    assert others["mish"](1.0) == pytest.approx(0.8650984)
    assert (others["unique"].values.tolist(), others["unique"].counts.tolist()) == ([3, 5], [2, 1])
    assert (others["axis type"].name, others["triton"].num_warps) == ("Explicit", 2)


@pytest.mark.parametrize("module", ["_dispatch.adapters.util", "jax.util"])
def test_what_was_pickled_under_run_loads_under_run(tmp_path, module):
    stored = f"c_compat_legacy.{module}\nsplit_dict\n.".encode()
    script = tmp_path / "load.py"
    script.write_text(f"import pickle; print(pickle.loads({stored})({{'a': 1}}, ['a']))")
    done = run_python("-m", "compat", "run", script)
    assert (done.stdout, done.stderr) == ("[1]\n", "")


def test_each_former_home_leads_to_a_module():
    homes = filter(None, _former_homes.HOMES.values())
    assert [h for h in homes if not (ROOT / "compat" / f"{h.replace('.', '/')}.py").exists()] == []
