import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import PartitionSpec as P

import compat
from compat import device_mesh, partition, shard_map
from compat._dispatch.mesh_context import set_mesh
from tests.helpers import assert_equal
from tests.sharding.placement import (
    GRID,
    LINE,
    blocks,
    mesh_like,
    shards,
    skipping,
    where_partly_manual,
)

VECTOR = np.arange(8, dtype="f4")
MATRIX = np.arange(16, dtype="f4").reshape(4, 4)
BACKWARDS = {1: [1, 0], 0: [3, 2], 3: [5, 4], 2: [7, 6]}

both_ways = pytest.mark.parametrize("wrap", [lambda f: f, jax.jit], ids=["eager", "jit"])
on_line = functools.partial(shard_map, mesh=LINE, in_specs=P("x"), out_specs=P("x"))


def backwards(x):
    return jax.lax.rev(x, (0,))


@pytest.mark.hazard(24)
@both_ways
def test_with_no_options(wrap):
    assert shards(wrap(on_line(backwards))(VECTOR)) == BACKWARDS


def test_as_a_decorator_that_finds_its_mesh_at_each_call():
    @shard_map(in_specs=P("x"), out_specs=P("x"))
    def flip(x):
        """Reverse each shard."""
        return backwards(x)

    assert (flip.__name__, flip.__doc__) == ("flip", "Reverse each shard.")
    assert not hasattr(on_line(jax.jit(backwards)), "lower")
    jitted = jax.jit(flip)
    for context in (device_mesh, set_mesh):
        with context(LINE):
            assert shards(flip(VECTOR)) == shards(jitted(VECTOR)) == BACKWARDS
        with context(GRID):
            assert flip(VECTOR).tolist() == jitted(VECTOR).tolist() == [3, 2, 1, 0, 7, 6, 5, 4]
    with pytest.raises(ValueError, match=r"shard_map has no mesh\. Pass mesh="):
        jitted(VECTOR)


def test_check_vma_refuses_a_false_claim_unless_it_is_off():
    total = jax.jit(on_line(lambda x: jax.lax.psum(x, "x"), out_specs=P()))(VECTOR)
    assert shards(total) == {device: [12, 16] for device in range(4)}
    with pytest.raises(ValueError, match="replicat"):
        jax.jit(on_line(backwards, out_specs=P()))(VECTOR)
    unchecked = jax.jit(on_line(backwards, out_specs=P(), check_vma=False))(VECTOR)
    assert shards(unchecked) == BACKWARDS


@pytest.mark.parametrize("check", [True, False])
def test_grad_and_vmap_from_outside(check):
    dot = on_line(
        lambda w, x: jax.lax.psum((w * x).sum(), "x"),
        in_specs=(P(), P("x")),
        out_specs=P(),
        check_vma=check,
    )
    weights = np.array([1, 10], "f4")
    by_weights, by_x = jax.jit(jax.grad(dot, (0, 1)))(weights, VECTOR)
    assert (by_weights.tolist(), by_x.tolist()) == ([12, 16], [1, 10] * 4)
    # With no psum, which JAX 0.8.3 itself cannot vmap when it checks.
    scale = on_line(lambda w, x: w * x, in_specs=(P(), P("x")), check_vma=check)
    rows = jax.jit(jax.vmap(scale, (0, None)))(np.eye(2, dtype="f4"), VECTOR)
    assert shards(rows)[3] == [[4, 0], [0, 5]]


@both_ways
def test_an_argument_whose_spec_is_none_is_passed_as_it_is(wrap):
    table = np.array([5.0, 7.0], "f4")

    def shift(options, x, name):
        assert (options["table"] is table, options["unhashable"], name) == (True, {1}, "text")
        return x + options["by"] + table

    specs = ({"table": None, "unhashable": None, "by": P()}, P("x"), None)
    call = lambda by, x: on_line(shift, in_specs=specs)(  # noqa: E731
        {"table": table, "unhashable": {1}, "by": by}, x, "text"
    )
    assert wrap(call)(np.float32(1), VECTOR).tolist() == [6, 9, 8, 11, 10, 13, 12, 15]
    ranks = on_line(lambda size: jnp.full(size, 7), in_specs=None)
    assert shards(wrap(lambda: ranks(1))()) == {device: [7] for device in range(4)}


@both_ways
@pytest.mark.parametrize("check", [True, False])
def test_axis_names_leaves_the_other_axes_automatic(wrap, check):
    def add_halves(x):
        assert x.shape == (2, 4)
        return x + jax.lax.psum(partition(x, ["x", "y"]), "x")

    function = on_line(add_halves, mesh=GRID, axis_names={"x"}, check_vma=check)
    with device_mesh(GRID):
        result = where_partly_manual(wrap(function), partition(MATRIX, ["x", "y"]))
    assert_equal(result, MATRIX + np.tile(MATRIX[:2] + MATRIX[2:], (2, 1)))
    rows = {device: block.split()[0] for device, block in blocks(result).items()}
    assert rows == {2: "0:2", 0: "0:2", 3: "2:4", 1: "2:4"}


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x + jax.lax.axis_index("x"),
        lambda x: jax.lax.ppermute(x, "x", [(0, 1), (1, 0)]),
        lambda x: jax.lax.scan(lambda total, row: (total + row, total), x[0], x)[1],
        jax.jit(lambda x: x + jax.lax.all_gather(x, "x").sum(0)),
        lambda x: jax.lax.all_to_all(x, "x", 0, 0, tiled=True),
        lambda x: jax.lax.top_k(x, 4)[0],
    ],
    ids=["axis_index", "ppermute", "scan", "all_gather", "all_to_all", "top_k"],
)
def test_a_partly_manual_map_is_right_or_refused_and_never_aborts(function, request):
    mapped = functools.partial(on_line, function, mesh=GRID, check_vma=False)
    reason = f"no {request.node.callspec.id} in a partly manual shard_map"
    with device_mesh(GRID), skipping("cannot map over only some axes of a mesh", reason):
        result = mapped(axis_names={"x"})(partition(MATRIX, ["x", "y"]))
    assert_equal(result, jax.jit(mapped())(MATRIX))


def test_grad_through_a_partly_manual_map():
    square = on_line(lambda x: x * x, mesh=GRID, axis_names={"x"})
    gradient = where_partly_manual(jax.jit(jax.grad(lambda x: square(x).sum())), MATRIX)
    assert_equal(gradient, 2 * MATRIX)


def test_naming_every_axis_is_the_same_as_naming_none():
    assert shards(jax.jit(on_line(backwards, axis_names={"x"}))(VECTOR)) == BACKWARDS


@pytest.mark.parametrize("inner", [{}, {"mesh": GRID, "axis_names": {"y"}}])
def test_one_inside_another(inner):
    columns = shard_map(
        lambda x: x[:, ::-1], in_specs=P(None, "y"), out_specs=P(None, "y"), **inner
    )
    function = on_line(lambda x: backwards(columns(x)), mesh=GRID, axis_names={"x"})
    with skipping("cannot map over only some axes of a mesh", "no nested shard_map"):
        assert_equal(jax.jit(function)(MATRIX), MATRIX[[1, 0, 3, 2]][:, [1, 0, 3, 2]])


@both_ways
def test_partition_inside_leaves_a_shard_alone(wrap):
    with device_mesh(LINE):
        result = wrap(on_line(lambda x: backwards(partition(x, ["x"]))))(VECTOR)
    assert shards(result) == BACKWARDS


@both_ways
def test_an_explicit_mesh_infers_in_specs_or_reshards_to_them(wrap):
    with device_mesh(mesh_like(LINE, "Explicit")):
        inferred = wrap(shard_map(backwards, out_specs=P("x")))
        assert shards(inferred(partition(VECTOR, ["x"]))) == BACKWARDS
        assert inferred(partition(VECTOR[:2], [None])).tolist() == [1, 0] * 4
        assert shards(wrap(on_line(backwards, mesh=None))(VECTOR)) == BACKWARDS


@pytest.mark.hazard(23)
@both_ways
def test_an_explicit_mesh_that_is_not_in_context(wrap):
    function = on_line(backwards, mesh=mesh_like(LINE, "Explicit"))
    assert shards(wrap(function)(VECTOR)) == BACKWARDS


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"mesh": LINE.devices}, TypeError, "mesh must be a Mesh"),
        ({"axis_names": "x"}, TypeError, "axis_names must be a set"),
        ({"axis_names": {"z"}}, ValueError, r"axis_names is {'z'}, but the mesh has \('x',\)"),
        ({"in_specs": P("z")}, ValueError, r"in_specs holds \('z',\), but only the mesh axes"),
        ({"mesh": GRID, "axis_names": {"y"}, "in_specs": P()}, ValueError, "out_specs holds"),
        ({"out_specs": lambda: P("x")}, TypeError, "out_specs must hold PartitionSpecs"),
        ({"in_specs": "x"}, TypeError, "in_specs must hold PartitionSpecs"),
        ({"in_specs": (P("x"), P())}, ValueError, "one entry for each argument"),
    ],
)
def test_a_wrong_option_is_named(options, error, message):
    with pytest.raises(error, match=f"shard_map: .*{message}"):
        on_line(backwards, **options)(VECTOR)


def test_other_mistakes_are_named():
    with pytest.raises(TypeError, match="shard_map needs in_specs"):
        shard_map(backwards, mesh=LINE, out_specs=P("x"))(VECTOR)
    with pytest.raises(TypeError, match="needs a function"):
        on_line(VECTOR)
    with pytest.raises(ValueError, match="manual already"):
        jax.jit(on_line(on_line(backwards)))(VECTOR)
    with pytest.raises(ValueError, match="not evenly divisible"):
        compat.shard_map(backwards, mesh=LINE, in_specs=P("x"), out_specs=P("x"))(VECTOR[:6])


def mean_gradient(weights, x):
    (gradient,) = jax.vjp(lambda w: w * x, weights)[1](0 * x + 1)
    return jax.lax.pmean(gradient, "x")


def in_a_loop(weights, x):
    step = jax.jit(lambda total, _: (total + mean_gradient(weights, x), None))
    return jax.lax.scan(step, 0 * weights, None, length=1)[0]


@pytest.mark.parametrize("function", [mean_gradient, in_a_loop])
def test_a_gradient_inside_never_differs_between_releases(function):
    mapped = functools.partial(on_line, function, in_specs=(P(), P("x")), out_specs=P())
    weights = np.ones(2, "f4")
    assert jax.jit(mapped(check_vma=False))(weights, VECTOR).tolist() == [3, 4]
    refusal = "cannot honour check_vma=True for a function that calls grad or vjp"
    with skipping(refusal, "no varying axes in types"):
        assert jax.jit(mapped())(weights, VECTOR).tolist() == [12, 16]


def test_a_loop_is_checked_or_the_check_is_refused():
    def count(x):
        return jax.lax.while_loop(lambda x: x[0] < 5, lambda x: x + 2, x)

    assert jax.jit(on_line(count, check_vma=False))(VECTOR).tolist() == [6, 7] * 4
    with skipping("No replication rule for while. Pass check_vma=False", "no check of while loops"):
        assert jax.jit(on_line(count))(VECTOR).tolist() == [6, 7] * 4
