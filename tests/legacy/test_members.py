"""Members, options, inert classes and users' own stand-ins. This file plays the old library."""

import functools
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from compat import legacy
from compat._names import behaviour
from compat._names.behaviour.lost_members import SAMPLES
from compat._names.version_text import numbers
from tests.helpers import run_script

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

RELEASE = numbers(jax.__version__)


def test_each_member_that_has_code_is_back(installed):
    scope, fetched = {"__name__": "old", "jax": jax, "jnp": jnp, "np": np}, 0
    for entry in (entry for entry in behaviour.MEMBERS if entry.by):
        scope["sample"] = eval(SAMPLES[entry.owner], scope)
        for name in entry.names.split():
            if behaviour.is_past(f"{entry.owner}.{name}", RELEASE):
                eval(f"sample.{name}", scope)
                fetched += 1
    assert fetched > 30


def test_the_members_of_arrays(installed):
    x = jnp.arange(8.0).reshape(4, 2)
    buffers = jax.pmap(jnp.negative)(x).device_buffers
    assert [each.tolist() for each in buffers] == (-x).tolist()
    assert [each.device() for each in buffers] == jax.devices()
    assert x.device_buffer.shape == (4, 2)
    assert [each.shape for each in x.split(2)] == [(2, 2), (2, 2)]
    assert jax.jit(lambda x: x.broadcast((3,)))(x).shape == (3, 4, 2)


def test_a_library_defines_its_own_options():
    # They are there for good, so this needs a process of its own.
    script = """
        import warnings, jax, compat.legacy
        warnings.simplefilter("ignore")
        compat.legacy.install()
        switch = jax.config.define_bool_state("old_switch", False, "")
        jax.config.define_enum_state("old_mode", ["a", "b"], None, "")
        jax.config.DEFINE_integer("old_count", 3, "")
        with switch(True):
            print(jax.config.old_switch, jax.config.old_mode)
        jax.config.update("old_count", 4)
        print(jax.config.old_switch, jax.config.FLAGS.old_count)
    """
    assert run_script(script) == "True None\nFalse 4\n"


def test_a_lost_option_can_be_set_and_read(installed, caplog):
    before = jax.config.jax_spmd_mode
    jax.config.update("jax_spmd_mode", "allow_all")
    jax.config.update("jax_array", True)
    assert (jax.config.jax_spmd_mode, jax.config.jax_array) == ("allow_all", True)
    jax.config.update("jax_spmd_mode", before)
    assert caplog.messages == []
    with pytest.raises(AttributeError, match="Unrecognized config option: jax_nonsense"):
        jax.config.update("jax_nonsense", True)


def test_a_lost_option_that_changed_results_is_logged(installed, caplog):
    if "jax_default_dtype_bits" in jax.config.values:
        pytest.skip("no loss of jax_default_dtype_bits")
    jax.config.update("jax_default_dtype_bits", "32")
    [message] = caplog.messages
    assert "jax_default_dtype_bits is gone, and even --like cannot honour '32'" in message


def test_a_class_that_is_gone_serves_annotations_and_type_tests(installed):
    from jax.core import DShapedArray, UnshapedArray
    from jax.sharding import PmapSharding

    def annotated(x: jax.core.ConcreteArray) -> jax.interpreters.pxla.MapTracer:
        pass

    aval, x = jax.core.ShapedArray((), np.float32), jnp.ones(4)
    assert (isinstance(aval, DShapedArray), isinstance(aval, UnshapedArray)) == (False, True)
    mapped = jax.pmap(abs)(x)
    if type(mapped.sharding).__name__ != "PmapSharding" and PmapSharding.__module__[:4] == "jax.":
        pytest.skip("no PmapSharding from pmap, though the class is there")
    assert [isinstance(each.sharding, PmapSharding) for each in (x, mapped)] == [False, True]


def test_an_inert_class_has_no_instances_and_is_not_in_the_mirror(installed):
    if hasattr(jax.sharding, "PmapSharding"):
        pytest.skip("no loss of PmapSharding")
    with pytest.raises(NotImplementedError, match=r"only for annotations and type tests.*supply"):
        jax.sharding.PmapSharding(jax.devices(), None)
    with pytest.raises(ImportError, match="NamedSharding"):
        from compat.jax.sharding import PmapSharding  # noqa: F401


def test_a_positional_sharding_places_each_shard(installed):
    from jax.sharding import PositionalSharding

    def corners(sharding):
        shards = jax.device_put(x, sharding).addressable_shards
        return [int(each.data[0, 0]) for each in sorted(shards, key=lambda each: each.device.id)]

    x, grid = np.arange(16).reshape(4, 4), PositionalSharding(jax.devices()).reshape(2, 2)
    assert (corners(grid), corners(grid.T)) == ([0, 2, 8, 10], [0, 8, 2, 10])
    assert (corners(grid.replicate(0)), corners(grid.replicate(1))) == ([0, 2] * 2, [0, 0, 8, 8])
    assert (grid.replicate().shape, grid.replicate(1, keepdims=False).shape) == ((1, 1), (2,))
    assert corners(grid.replicate()) == [0] * 4
    doubled = jax.jit(lambda x: 2 * x, in_shardings=grid, out_shardings=grid.replicate(1))(x)
    assert doubled.addressable_shards[0].data.tolist() == (2 * x[:2]).tolist()


def test_small_names(installed):
    from jax.experimental.stax import Dense

    scope = {"__name__": "old"}
    exec("from jax.experimental.stax import *", scope)
    assert scope["Dense"] is Dense
    assert isinstance(jax.jit(abs), jax.xla.xe.PjitFunction)
    assert "multiply" in jax.xla_computation(lambda x: x * x)(1.0).as_hlo_text()
    with jax.core.extend_axis_env("i", 3, None):
        assert jax.lax.psum(1, "i") == 3
    harmonic = jax.scipy.special.sph_harm(*map(jnp.array, ([1], [1], [0.0], [1.0])), n_max=1)
    assert harmonic.real.tolist() == pytest.approx([-0.290723], rel=1e-4)


def test_the_users_own_stand_ins_are_served_and_undone():
    with legacy.install() as installation:
        installation.supply("jax.core.lost_long_ago", 1)
        installation.supply("jax.lost.within.name", 2)
        installation.supply("jax.Array.twice", lambda x: 2 * x)
        installation.supply("jax.config.lost_flag", property(lambda config: 3))
        installation.supply("numpy.linalg.lost_too", 4)
        installation.supply("jax.numpy.pi", 3)
        from jax.lost.within import name

        assert (jax.core.lost_long_ago, name, jax.config.lost_flag) == (1, 2, 3)
        assert (np.linalg.lost_too, jnp.pi) == (4, np.pi)
        assert (jnp.int32(4).twice(), jax.jit(lambda x: x.twice())(4)) == (8, 8)
        assert "jax.Array.twice" in [use.name for use in installation.used()]
        with pytest.raises(ValueError, match="dotted path in one of jax"):
            installation.supply("flax.linen.Lost", 0)
    for fetch in (lambda: jax.core.lost_long_ago, lambda: jax.lost, lambda: jnp.ones(1).twice):
        with pytest.raises(AttributeError):
            fetch()
    with pytest.raises(RuntimeError, match="has been undone"):
        installation.supply("jax.core.lost_long_ago", 1)


def test_the_error_for_a_lost_name_speaks_to_someone_who_cannot_edit_the_library(installed):
    if RELEASE < (0, 4, 31):
        pytest.skip("no loss of pdot")
    ways = r"later release of oldlib, or install a JAX that has it \(0\.4\.13 to .*supply\('jax"
    with pytest.raises(AttributeError, match=ways):
        exec("jax.lax.pdot", {"__name__": "oldlib.layers", "jax": jax})


def test_the_registry_of_tree_nodes_takes_apart_and_builds(installed):
    from jax._src.tree_util import _registry

    children, keys = _registry[dict].to_iter({"b": 2, "a": 1})
    assert _registry[dict].from_iter(keys, [10 * each for each in children]) == {"a": 10, "b": 20}
    assert (list in _registry, int in _registry) == (True, False)


def test_a_probe_finds_the_names_of_the_wanted_release():
    truth = hasattr(jax, "tree_map")
    with legacy.install():
        assert hasattr(jax, "tree_map") == truth
    with legacy.install(like="0.4.13"):
        assert (hasattr(jax, "tree_map"), hasattr(jax, "tree_multimap")) == (True, False)


def test_what_was_gone_before_the_census_comes_back(installed):
    device, kinds = jax.devices()[0], jax.lib.xla_extension
    assert (isinstance(device, kinds.CpuDevice), isinstance(device, kinds.GpuDevice)) == (
        True,
        False,
    )
    assert device.client.get_default_device_assignment(2) == jax.devices()[:2]
    assert jax.config.jax_experimental_name_stack
    assert jnp.where(True, x=1, y=2) == 1


def test_a_wrapper_need_not_take_type_parameters(installed):
    class Frozen:
        def __setattr__(self, name, value):
            if name == "__type_params__":
                raise AttributeError(f"Cannot set attribute {name}")
            vars(self)[name] = value

    assert functools.wraps(json.dumps)(Frozen()).__name__ == "dumps"
