import collections
import contextlib
import threading

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

import compat
from compat import device_mesh, get_sharding, keep_constraint, partition
from compat._dispatch.mesh_context import set_mesh
from compat.sharding import AxisType
from tests.helpers import assert_equal
from tests.sharding.placement import DEVICES, GRID, LINE, blocks, mesh_like, shards

VECTOR = np.arange(8, dtype="f4")
MATRIX = np.arange(16, dtype="f4").reshape(4, 4)
QUARTERS = {1: "0:2", 0: "2:4", 3: "4:6", 2: "6:8"}
TILES = {2: "0:2 0:2", 0: "0:2 2:4", 3: "2:4 0:2", 1: "2:4 2:4"}


@pytest.fixture(params=["Auto Auto", "Explicit Explicit", "Explicit Auto"])
def grid(request):
    with device_mesh(mesh_like(GRID, *request.param.split())) as mesh:
        yield mesh


def tile(x):
    return partition(x, ["x", "y"])


@pytest.mark.hazard(23)
@pytest.mark.hazard(24)
def test_a_mesh_made_with_no_options_takes_a_sharding_constraint():
    mesh = compat.make_mesh((2,), ("x",))
    halves = NamedSharding(mesh, P("x"))
    result = jax.jit(lambda x: jax.lax.with_sharding_constraint(x * 2, halves))(VECTOR)
    assert shards(result) == {0: [0, 2, 4, 6], 1: [8, 10, 12, 14]}


@pytest.mark.hazard(23)
@pytest.mark.parametrize("kind", ["Auto", "Explicit"])
@pytest.mark.parametrize("context", [contextlib.nullcontext, set_mesh])
def test_a_users_own_mesh_is_accepted(kind, context):
    mesh = mesh_like(Mesh(DEVICES[:2], ("x",)), kind)
    double = lambda x: compat.partition_by_axname(x * 2, ["x"], mesh)  # noqa: E731
    with context(mesh):
        for function in (double, jax.jit(double)):
            assert shards(function(VECTOR)) == {0: [0, 2, 4, 6], 1: [8, 10, 12, 14]}
        whole = compat.partition_by_axname(VECTOR, [None], mesh)
        assert shards(jax.jit(double)(whole)) == {0: [0, 2, 4, 6], 1: [8, 10, 12, 14]}


def test_make_mesh_takes_sizes_names_types_and_devices():
    mesh = compat.make_mesh(
        axis_sizes=[2, np.int64(1)],
        axis_names=["a", "b"],
        axis_types=(AxisType.Auto, AxisType.Auto),
        devices=DEVICES[::-1],
    )
    assert mesh == Mesh(DEVICES[[3, 2]].reshape(2, 1), ("a", "b"))
    assert compat.make_mesh((4,), "neuron", AxisType.Auto) == Mesh(DEVICES, ("neuron",))


def test_explicit_axes_are_honoured_or_refused():
    if hasattr(jax.sharding, "AxisType"):
        assert AxisType is jax.sharding.AxisType
        mesh = compat.make_mesh((4,), ("x",), (AxisType.Explicit,))
        assert jax.typeof(compat.partition_by_axname(VECTOR, ["x"], mesh)).sharding.spec == P("x")
    else:
        with pytest.raises(NotImplementedError, match=r"has only Auto axes\. Use AxisType\.Auto"):
            compat.make_mesh((4,), ("x",), (AxisType.Explicit,))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((4, "x"), TypeError, "axis_sizes must be a sequence of ints"),
        (((2.0,), "x"), TypeError, "axis_sizes must be a sequence of ints"),
        (((-1,), "x"), ValueError, "each size must be at least 1"),
        (((2, 4), ("x", "y")), ValueError, "needs 8 devices, but there are 4"),
        (((2, 2), "xy"), ValueError, r"2 axes, but axis_names is \('xy',\)"),
        (((2, 2), ("x", "x")), ValueError, "each name must differ"),
        (((2, 2), {"x", "y"}), TypeError, "axis_names must be a sequence"),
        (((4,), "x", ("auto",)), TypeError, r"must hold compat\.sharding\.AxisType"),
        (((2, 2), ("x", "y"), (AxisType.Auto,)), ValueError, "one type for each axis"),
    ],
)
def test_make_mesh_names_what_is_wrong(arguments, error, message):
    with pytest.raises(error, match=f"make_mesh: .*{message}"):
        compat.make_mesh(*arguments)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([0, 1], ["x"]), TypeError, "rectangular array of JAX devices"),
        (([], ["x"]), TypeError, "rectangular array of JAX devices"),
        (([list(DEVICES[:3]), [DEVICES[3]]], ["x", "y"]), TypeError, "rectangular array"),
        ((DEVICES[[0, 0]], ["x"]), ValueError, "each device may appear once"),
        ((DEVICES, ["x", "y"]), ValueError, "one name for each axis"),
        ((DEVICES,), TypeError, "axis_names must be a sequence"),
        ((LINE, ["x"]), TypeError, "Leave out axis_names"),
    ],
)
def test_device_mesh_names_what_is_wrong(arguments, error, message):
    with pytest.raises(error, match=f"device_mesh.*{message}"), device_mesh(*arguments):
        pass


def test_the_default_mesh_nests_and_is_put_back_after_an_error():
    with device_mesh(LINE.devices.tolist(), ["x"]) as outer:
        assert outer == LINE
        with contextlib.suppress(KeyError), device_mesh(GRID.devices, ("x", "y")):
            assert get_sharding(["y"]) == NamedSharding(GRID, P("y"))
            raise KeyError
        assert get_sharding(["y", "x"]) == NamedSharding(LINE, P(None, "x"))
        assert get_sharding() is None
    assert get_sharding(["x"]) is None
    assert get_sharding([("y", "z", "x")], GRID) == NamedSharding(GRID, P(("y", "x")))


def test_the_innermost_of_device_mesh_and_set_mesh_is_the_default():
    with device_mesh(LINE), set_mesh(GRID):
        assert blocks(jax.jit(tile)(MATRIX)) == TILES
        with device_mesh(LINE):
            assert blocks(jax.jit(lambda x: partition(x, ["x"]))(VECTOR)) == QUARTERS
        assert get_sharding(["x"]).mesh == GRID


def test_the_default_mesh_is_per_thread():
    both_inside, seen = threading.Barrier(2, timeout=60), []

    def other():
        seen.append(get_sharding(["x"]))
        with device_mesh(GRID):
            both_inside.wait()
            seen.append(get_sharding(["x"]).mesh)
            both_inside.wait()

    with device_mesh(LINE):
        thread = threading.Thread(target=other)
        thread.start()
        both_inside.wait()
        mine = get_sharding(["x"]).mesh
        both_inside.wait()
        thread.join()
    assert (mine, seen) == (LINE, [None, GRID])


def test_a_jitted_function_follows_the_default_mesh_and_is_traced_once_for_each():
    traces = []

    @jax.jit
    def split(x):
        traces.append(1)
        return partition(x, ["x"])

    for _ in range(2):
        assert blocks(split(VECTOR)) == {0: "0:8"}
        with device_mesh(LINE.devices, ["x"]):
            assert blocks(split(VECTOR)) == QUARTERS
        with device_mesh(DEVICES, ["x"]):
            assert blocks(split(VECTOR)) == {0: "0:2", 1: "2:4", 2: "4:6", 3: "6:8"}
    assert len(traces) == 3


def test_an_auto_default_mesh_leaves_other_work_where_it_was():
    with device_mesh(LINE):
        assert blocks(jnp.ones(8) + 1) == {0: "0:8"}
        assert blocks(jax.device_put(VECTOR, DEVICES[2]) + 1) == {2: "0:8"}
        with pytest.raises((RuntimeError, ValueError), match="mesh"):
            jax.jit(lambda x: jax.lax.with_sharding_constraint(x, P("x")))(VECTOR)


def test_partition_takes_names_a_sharding_a_device_or_none():
    with device_mesh(GRID):
        assert shards(partition(VECTOR, [("y", "x")])) == {
            2: [0, 1],
            3: [2, 3],
            0: [4, 5],
            1: [6, 7],
        }
        assert blocks(partition(MATRIX, P("x", "y"))) == TILES
        assert blocks(partition(VECTOR, [None])) == dict.fromkeys(range(4), "0:8")
        assert blocks(partition(VECTOR, ["other"])) == dict.fromkeys(range(4), "0:8")
        assert shards(partition(np.array(3), [])) == dict.fromkeys(range(4), 3)
        assert partition(VECTOR) is compat.partition_by_axname(VECTOR) is VECTOR
    assert partition(VECTOR, ["x"]) is compat.partition_by_sharding(VECTOR) is VECTOR
    quarters = NamedSharding(LINE, P("x"))
    assert blocks(partition(VECTOR, quarters)) == QUARTERS
    assert (
        blocks(compat.partition_by_sharding(tile(jnp.asarray(VECTOR)[None])[0], quarters))
        == QUARTERS
    )
    assert blocks(partition(partition(VECTOR, quarters), DEVICES[3])) == {3: "0:8"}


def test_eagerly_and_under_jit(grid):
    for function in (tile, jax.jit(tile), jax.jit(lambda _: tile(MATRIX))):
        result = function(MATRIX)
        assert_equal(result, MATRIX)
        assert blocks(result) == TILES
    swapped = jax.jit(lambda x: partition(x, ["y", "x"]))(result)
    assert blocks(swapped) == {2: "0:2 0:2", 3: "0:2 2:4", 0: "2:4 0:2", 1: "2:4 2:4"}


@pytest.mark.parametrize("wrap", [lambda f: f, jax.jit], ids=["eager", "jit"])
def test_under_vmap_the_names_are_those_of_one_example(grid, wrap):
    batch = np.stack([MATRIX, -MATRIX, 2 * MATRIX], axis=1)
    result = wrap(jax.vmap(tile, in_axes=1))(batch)
    assert_equal(result, [MATRIX, -MATRIX, 2 * MATRIX])
    assert blocks(result) == {device: f"0:3 {block}" for device, block in TILES.items()}


@pytest.mark.parametrize("wrap", [lambda f: f, jax.jit], ids=["eager", "jit"])
def test_under_grad(grid, wrap):
    def loss(x):
        tiled = keep_constraint(tile(x))
        return (tiled**2).sum(), tiled

    gradient, tiled = wrap(jax.grad(loss, has_aux=True))(MATRIX)
    assert_equal(gradient, 2 * MATRIX)
    assert blocks(tiled) == TILES
    assert blocks(wrap(jax.grad(loss, has_aux=True))(tiled)[0]) == TILES


def test_an_array_moves_from_other_devices_under_eager_grad_and_vmap():
    elsewhere = jax.device_put(VECTOR, DEVICES[3])
    with device_mesh(LINE):
        gradient = jax.grad(lambda x: (partition(x, ["x"]) ** 2).sum())(elsewhere)
        rows = jax.vmap(lambda x: partition(x, ["x"]))(elsewhere[None])
    assert_equal(gradient, 2 * VECTOR)
    assert blocks(rows) == {device: f"0:1 {block}" for device, block in QUARTERS.items()}


def test_under_pmap_the_values_are_unchanged():
    with device_mesh(LINE):
        assert_equal(jax.pmap(lambda x: partition(x, ["x"]))(MATRIX), MATRIX)


def test_a_pytree_keeps_its_structure_and_its_other_leaves():
    Layer = collections.namedtuple("Layer", "weights name")
    marker = object()
    tree = {
        "layer": Layer(VECTOR.astype(jnp.bfloat16), "first"),
        "rest": [3, None, marker, VECTOR > 2],
    }
    with device_mesh(LINE):
        result = partition(tree, ["x"])
    assert (result["layer"].name, result["rest"][:3]) == ("first", [3, None, marker])
    assert blocks(result["layer"].weights) == blocks(result["rest"][3]) == QUARTERS
    assert tree["layer"].weights.shape == (8,)
    assert isinstance(tree["rest"][3], np.ndarray)


def test_random_keys_are_sharded_by_their_own_shape():
    if not hasattr(jax.random, "key"):
        pytest.skip("no typed random keys")
    keys = jax.random.split(jax.random.key(0), 8)
    with device_mesh(LINE):
        for function in (lambda k: partition(k, ["x"]), jax.jit(lambda k: partition(k, ["x"]))):
            placed = keep_constraint(function(keys)).sharding.devices_indices_map((8,))
            assert {device.id: rows.start for device, (rows,) in placed.items()} == {
                1: 0,
                0: 2,
                3: 4,
                2: 6,
            }


def test_a_variable_is_sharded_in_place(grid):
    plain, nested = compat.Variable(MATRIX), compat.Variable({"m": jnp.asarray(MATRIX), "n": 2})
    result = tile([plain, {"again": plain}, nested])
    assert result[0] is result[1]["again"] is keep_constraint(plain) is plain
    assert result[2] is nested
    assert blocks(plain.value) == blocks(nested.value["m"]) == TILES
    assert nested.value["n"] == 2


def test_the_variables_of_a_stack_are_sharded_and_stay_so_through_a_step(grid):
    state = compat.Variable(jnp.asarray(MATRIX))

    def step():
        state.value = tile(state.value.T + 1)

    stack, _ = compat.eval_shape(step, with_stack=True)
    assert tile(stack) is stack
    assert blocks(state.value) == TILES
    pure = compat.functionalize(step)
    jax.jit(pure)(pure.init())[0].commit()
    assert_equal(state.value, MATRIX.T + 1)
    assert blocks(state.value) == TILES


@pytest.mark.parametrize("kind", ["Explicit", "Auto"])
def test_explicit_axes_show_in_the_traced_type(kind):
    def check(x):
        spec = jax.typeof(tile(x)).sharding.spec
        assert spec == P("x", "y" if kind == "Explicit" else None)

    with device_mesh(mesh_like(GRID, "Explicit", kind)):
        jax.jit(check)(MATRIX)


def test_keep_constraint_pins_an_array_that_jit_closes_over():
    quarters = partition(VECTOR, NamedSharding(LINE, P("x")))
    assert keep_constraint(quarters) is quarters
    alone = jnp.asarray(VECTOR)
    kept = jax.jit(lambda x: keep_constraint([quarters, alone, VECTOR, x]))(quarters)
    assert blocks(kept[0]) == blocks(kept[3]) == QUARTERS
    assert_equal(kept, [VECTOR] * 4)


FAULTS = [
    (MATRIX, ["x"], ValueError, "its shape is (4, 4), but the axis names are ['x']. Give a name"),
    (
        VECTOR,
        NamedSharding(LINE, P("x", None)),
        ValueError,
        "its shape is (8,), but the sharding is for 2 axes, ['x', None]. Give at most",
    ),
    (
        VECTOR[:6],
        ["x"],
        ValueError,
        "its shape is (6,), and the 4 devices along 'x' do not divide axis 0. Pad that axis",
    ),
    (np.array(["a"] * 8), ["x"], TypeError, "JAX has no dtype <U1. Convert it"),
    (VECTOR.astype(">f4"), ["x"], TypeError, "JAX has no dtype >f4."),
    (np.zeros(8, "i4,i4"), DEVICES[0], TypeError, "JAX has no dtype [("),
]


@pytest.mark.parametrize("wrap", [lambda f: f, jax.jit], ids=["eager", "jit"])
@pytest.mark.parametrize(("leaf", "target", "error", "message"), FAULTS)
def test_an_error_names_the_leaf(wrap, leaf, target, error, message):
    with device_mesh(LINE), pytest.raises(error) as caught:
        wrap(lambda: partition({"a": "text", "b": [None, leaf]}, target))()
    assert f"Cannot partition x['b'][1]: {message}" in str(caught.value)


def test_no_variable_changes_when_another_is_refused():
    good, bad = compat.Variable(jnp.ones(8)), compat.Variable({"v": jnp.ones(6)})
    with device_mesh(LINE), pytest.raises(ValueError, match=r"x\[1\]\.value\['v'\]: its shape"):
        partition([good, bad], ["x"])
    assert blocks(good.value) == {0: "0:8"}


def test_the_rank_is_checked_even_with_no_mesh():
    with pytest.raises(ValueError, match=r"Cannot partition x: its shape is \(4, 4\)"):
        partition(MATRIX, ["x"])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: partition(VECTOR, "x"), TypeError, "or a list of axis names, .* not 'x'"),
        (lambda: partition(VECTOR, LINE), TypeError, "partition needs a device"),
        (lambda: partition(VECTOR, [0]), TypeError, r"Axis names must be .* not \[0\]"),
        (lambda: partition(VECTOR, list(DEVICES)), TypeError, "Axis names must be"),
        (lambda: get_sharding("x", LINE), TypeError, "Axis names must be"),
        (lambda: get_sharding(["x"], DEVICES), TypeError, "mesh must be a Mesh"),
        (lambda: get_sharding(["x", "x"], LINE), ValueError, "mesh axis 'x' twice"),
        (lambda: compat.partition_by_sharding(VECTOR, ["x"]), TypeError, "use partition"),
        (lambda: compat.partition_by_sharding(VECTOR, DEVICES[0]), TypeError, "use partition"),
    ],
)
def test_a_wrong_sharding_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_dict_in_a_variable_keeps_its_order():
    layers = compat.Variable({"b": np.ones(2), "a": np.zeros(2)})
    device = jax.devices()[1]
    compat.partition(layers, device)
    found = [(key, array.sharding.device_set) for key, array in layers.value.items()]
    assert found == [("b", {device}), ("a", {device})]
