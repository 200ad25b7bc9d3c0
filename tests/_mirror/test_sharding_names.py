import re

import jax as own
import numpy as np
import pytest

from compat import jax
from tests._mirror.calls import calls
from tests.sharding.placement import DEVICES, GRID, LINE, blocks, shards, where_partly_manual

P = own.sharding.PartitionSpec
VECTOR = np.arange(8, dtype="f4")
QUARTERS = {1: "0:2", 0: "2:4", 3: "4:6", 2: "6:8"}


def on_line(function, out_specs=None, **options):
    out_specs = P("x") if out_specs is None else out_specs
    return own.jit(
        jax.shard_map(function, mesh=LINE, in_specs=P("x"), out_specs=out_specs, **options)
    )


@pytest.mark.hazard(24)
@calls("jax.make_mesh", "jax.sharding.AxisType")
def test_make_mesh_takes_old_and_new_keywords():
    auto = (jax.sharding.AxisType.Auto,)
    expected = own.sharding.Mesh(DEVICES[2:], ("x",))
    assert jax.make_mesh((2,), ("x",), auto, devices=DEVICES[2:]) == expected
    for sizes in ({"axis_sizes": (2,)}, {"axis_shapes": (2,)}):
        mesh = jax.make_mesh(**sizes, axis_names=("x",), axis_types=auto, devices=DEVICES[2:])
        assert mesh == expected
    assert jax.make_mesh((2, 2), ("x", "y")).device_ids.tolist() == [[0, 1], [2, 3]]
    with pytest.raises(TypeError, match="or its old name axis_shapes"):
        jax.make_mesh((2,), ("x",), axis_shapes=(2,))


@pytest.mark.filterwarnings("ignore:The default axis_types will change")
def test_make_mesh_keeps_the_default_of_the_installed_jax():
    if not hasattr(own, "make_mesh"):
        pytest.skip("no make_mesh")
    assert jax.make_mesh((4,), ("x",)) == own.make_mesh((4,), ("x",))


def split_by_bare_spec():
    return own.jit(lambda x: jax.lax.with_sharding_constraint(x, jax.P("x")))(VECTOR)


@calls("jax.set_mesh", "jax.sharding.use_mesh", "jax.get_mesh")
def test_a_mesh_in_context_serves_bare_specs():
    for context in (jax.set_mesh, jax.sharding.set_mesh, jax.sharding.use_mesh):
        with context(GRID):
            with context(LINE):
                assert jax.get_mesh() == LINE
                assert blocks(split_by_bare_spec()) == QUARTERS
            assert blocks(split_by_bare_spec()) == {2: "0:4", 0: "0:4", 3: "4:8", 1: "4:8"}
        assert jax.sharding.get_mesh().empty


@calls("jax.set_mesh")
def test_set_mesh_lasts_until_it_is_cleared():
    jax.set_mesh(LINE)
    try:
        assert blocks(split_by_bare_spec()) == QUARTERS
        with jax.set_mesh(None):
            assert jax.get_mesh().empty
        assert jax.get_mesh() == LINE
        for function in (lambda: jax.set_mesh(GRID), jax.get_mesh):
            with pytest.raises(ValueError, match="can only be used outside of"):
                own.jit(function)()
    finally:
        jax.set_mesh(None)
    with pytest.raises((RuntimeError, ValueError), match="mesh"):
        split_by_bare_spec()


@calls(
    "jax.sharding.make_single_device_sharding",
    "jax.sharding.is_single_device_sharding",
    "jax.sharding.XLACompatibleSharding",
)
def test_kinds_of_sharding():
    single = jax.sharding.make_single_device_sharding(DEVICES[2])
    assert blocks(own.device_put(VECTOR, single)) == {2: "0:8"}
    named = jax.NamedSharding(own.sharding.Mesh(DEVICES[:1], ("x",)), P())
    assert [jax.sharding.is_single_device_sharding(s) for s in (single, named)] == [True, False]
    compatible = [isinstance(s, jax.sharding.XLACompatibleSharding) for s in (single, named, P())]
    assert compatible == [True, True, False]


@calls("jax.make_array_from_process_local_data")
def test_the_data_of_the_only_process_is_the_whole_array():
    for shape in [(), ((8,),)]:
        array = jax.make_array_from_process_local_data(
            jax.NamedSharding(LINE, P("x")), VECTOR, *shape
        )
        assert shards(array) == {1: [0, 1], 0: [2, 3], 3: [4, 5], 2: [6, 7]}


def test_device_put_sharded_and_replicated_stack_along_a_new_axis():
    devices = list(DEVICES[[3, 1]])
    stacked = jax.device_put_sharded([VECTOR[:2], VECTOR[2:4]], devices)
    copies = jax.device_put_replicated(VECTOR[:2], devices)
    assert (stacked.tolist(), copies.tolist()) == ([[0, 1], [2, 3]], [[0, 1], [0, 1]])
    assert {k: np.ravel(v).tolist() for k, v in shards(stacked).items()} == {3: [0, 1], 1: [2, 3]}


@calls("jax.shard_map", "jax.lax.axis_size")
def test_the_new_shard_map():
    scaled = on_line(lambda x: x * np.ones(jax.lax.axis_size("x"), "f4").sum())(VECTOR)
    assert shards(scaled) == {1: [0, 4], 0: [8, 12], 3: [16, 20], 2: [24, 28]}
    unchecked = on_line(lambda x: x, P(), check_vma=False)(VECTOR)
    assert shards(unchecked) == {1: [0, 1], 0: [2, 3], 3: [4, 5], 2: [6, 7]}
    assert own.vmap(lambda _: jax.lax.axis_size("i"), axis_name="i")(VECTOR).tolist() == [8] * 8


@pytest.mark.hazard(24)
@calls("jax.experimental.shard_map.shard_map")
def test_the_old_shard_map_takes_positions_and_check_rep():
    from compat.jax.experimental.shard_map import shard_map

    total = shard_map(lambda x: own.lax.psum(x, "x"), LINE, P("x"), P())
    assert own.jit(total)(VECTOR).tolist() == [12, 16]
    for options in [(False,), (False, frozenset())]:
        unchecked = own.jit(shard_map(lambda x: x, LINE, P("x"), P(), *options))(VECTOR)
        assert shards(unchecked) == {1: [0, 1], 0: [2, 3], 3: [4, 5], 2: [6, 7]}
    with pytest.raises(ValueError, match="replicat"):
        own.jit(shard_map(lambda x: x, mesh=LINE, in_specs=P("x"), out_specs=P()))(VECTOR)


def test_the_old_shard_map_takes_auto():
    function = jax.experimental.shard_map.shard_map(
        lambda x: x * x.size, GRID, P("x"), P("x"), check_rep=False, auto=frozenset("y")
    )
    assert where_partly_manual(own.jit(function), VECTOR).tolist() == list(range(0, 32, 4))
    axes = re.findall(
        r"(auto|manual_axes)=frozenset\({(.*?)}", str(own.make_jaxpr(function)(VECTOR))
    )
    assert axes in ([("auto", "'y'")], [("manual_axes", "'x'")])


@calls("jax.smap")
def test_smap():
    add = jax.smap(in_axes=(1, None), out_axes=0, axis_name="x")(lambda x, y: x + y)
    with jax.set_mesh(LINE):
        result = own.jit(add)(VECTOR[None], np.array([0, 10], "f4"))
    assert shards(result) == {1: [[0, 11]], 0: [[2, 13]], 3: [[4, 15]], 2: [[6, 17]]}


@calls("jax.lax.pvary", "jax.lax.pcast")
@pytest.mark.parametrize("name", ["pvary", "pcast"])
def test_a_constant_cast_to_varying_can_be_carried_by_a_scan(name):
    options = {"to": "varying"} if name == "pcast" else {}

    def total(x):
        start = getattr(jax.lax, name)(np.float32(100), "x", **options)
        return own.lax.scan(lambda so_far, item: (so_far + item, None), start, x)[0][None]

    assert shards(on_line(total)(VECTOR)) == {1: [101], 0: [105], 3: [109], 2: [113]}


@pytest.mark.parametrize("check", [True, False])
def test_a_cast_leaves_the_gradient_as_it_is(check):
    def loss(weight):
        scale = lambda x: x * jax.lax.pcast(weight, "x", to="varying")  # noqa: E731
        return on_line(scale, check_vma=check)(VECTOR).sum()

    assert own.grad(loss)(np.float32(1)) == 28


def test_pcast_refuses_an_unknown_target():
    with pytest.raises(ValueError, match="varying"):
        on_line(lambda x: jax.lax.pcast(x, "x", to="elsewhere"))(VECTOR)


@calls("jax.experimental.pjit.pjit")
def test_pjit_takes_its_oldest_keywords():
    from compat.jax.experimental.pjit import pjit

    whole, split = jax.NamedSharding(LINE, P()), jax.NamedSharding(LINE, P("x"))
    old = {"in_axis_resources": whole, "out_axis_resources": split, "abstracted_axes": None}
    assert blocks(pjit(lambda x: x + 1, **old)(VECTOR)) == QUARTERS
    assert blocks(pjit(lambda x: x + 1, whole, split)(VECTOR)) == QUARTERS
    with pytest.raises(TypeError, match="both in_shardings and its old name"):
        pjit(abs, in_shardings=None, in_axis_resources=None)


@calls("jax.experimental.layout.DeviceLocalLayout", "jax.experimental.layout.Format")
def test_layouts_have_one_meaning_under_each_name():
    try:
        from compat.jax.experimental.layout import DeviceLocalLayout, Format
    except ImportError:
        pytest.skip("no layouts")
    sharding = jax.sharding.SingleDeviceSharding(jax.devices()[0])
    assert Format(DeviceLocalLayout.AUTO, sharding).sharding == sharding
