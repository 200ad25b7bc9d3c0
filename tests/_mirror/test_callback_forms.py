"""pure_callback under vmap, and host_callback."""

import io

import numpy as np
import pytest

from compat import jax
from compat.jax.experimental import host_callback

from .calls import calls

ROWS = np.float32([[1, 2], [3, 4], [5, 6]])
SCALAR = jax.ShapeDtypeStruct((), np.float32)


@calls("jax.pure_callback")
@pytest.mark.parametrize(
    ("options", "shapes"),
    [
        ({}, ((), (), ())),
        ({"vectorized": False}, ((), (), ())),
        ({"vmap_method": "sequential_unrolled"}, ((), (), ())),
        ({"vectorized": True}, ((2, 3), (3,), ())),
        ({"vmap_method": "expand_dims"}, ((2, 3), (1, 3), (1, 1))),
        ({"vmap_method": "broadcast_all"}, ((2, 3), (2, 3), (2, 3))),
    ],
)
def test_each_method_gives_the_callback_its_own_shapes(options, shapes):
    seen = set()

    def on_host(x, y, *, z):
        seen.add((x.shape, y.shape, z.shape))
        return {"sum": np.asarray(x) + np.asarray(y) + np.asarray(z)}

    def add(x, y):
        return jax.pure_callback(on_host, {"sum": SCALAR}, x, y, z=np.float32(100), **options)

    nested = jax.jit(jax.vmap(jax.vmap(add), in_axes=(1, None)))
    assert nested(ROWS, np.float32([10, 20, 30]))["sum"].tolist() == [
        [111, 123, 135],
        [112, 124, 136],
    ]
    assert seen == {shapes}


def test_a_method_works_eagerly_and_within_shard_map():
    def double(x):
        return jax.pure_callback(lambda x: np.asarray(x) * 2, x, x, vmap_method="expand_dims")

    assert double(ROWS[0]).tolist() == [2, 4]
    mesh, rows = jax.sharding.Mesh(np.array(jax.devices()[:3]), ("rows",)), jax.P("rows")
    sharded = jax.shard_map(jax.vmap(double), mesh=mesh, in_specs=rows, out_specs=rows)
    assert jax.jit(sharded)(ROWS).tolist() == [[2, 4], [6, 8], [10, 12]]


def test_a_bad_method_is_refused():
    with pytest.raises(ValueError, match="vmap_method must be one of"):
        jax.pure_callback(abs, SCALAR, 1.0, vmap_method="parallel")
    with pytest.raises(ValueError, match="got both"):
        jax.pure_callback(abs, SCALAR, 1.0, vmap_method="sequential", vectorized=False)


@calls("jax.experimental.io_callback")
def test_io_callback_takes_an_unset_sharding():
    assert jax.experimental.io_callback(np.negative, SCALAR, np.float32(2), sharding=None) == -2


def in_host_callback(names):
    return calls(*(f"jax.experimental.host_callback.{name}" for name in names.split()))


@in_host_callback("id_tap barrier_wait CallbackFlavor")
def test_a_tap_sees_numpy_arrays_in_order_under_scan_and_grad():
    seen = []

    def step(total, x):
        flavor = host_callback.CallbackFlavor.IO_CALLBACK
        record = lambda arg, transforms: seen.append((arg["x"], transforms))  # noqa: E731
        return total + host_callback.id_tap(record, {"x": x}, callback_flavor=flavor)[
            "x"
        ] ** 2, None

    slope = jax.jit(jax.grad(lambda xs: jax.lax.scan(step, 0.0, xs)[0]))(ROWS[:, 0])
    host_callback.barrier_wait()
    assert slope.tolist() == [2, 6, 10]
    assert seen == [(1, ()), (3, ()), (5, ())]
    assert {type(x) for x, _ in seen} == {np.ndarray}


def test_a_tap_under_vmap_sees_the_whole_batch_once():
    seen = []

    def record(arg, transforms, device):
        seen.append((arg[0].tolist(), arg[1].tolist(), transforms, device))

    def tapped(x):
        return host_callback.id_tap(record, (x, 7), result=x + 1, tap_with_device=True)

    assert jax.jit(jax.vmap(tapped))(ROWS[0]).tolist() == [2, 3]
    host_callback.barrier_wait()
    assert seen == [([1, 2], 7, (("batch", {"batch_dims": (0, None)}),), jax.devices()[0])]


def test_a_tap_runs_on_each_device_of_a_pmap():
    seen = []
    jax.pmap(lambda x: host_callback.id_tap(lambda x, _: seen.append(int(x)), x))(ROWS[:, 0])
    host_callback.barrier_wait()
    assert sorted(seen) == [1, 3, 5]


def test_a_tap_sees_a_sharded_array_whole():
    seen = []
    mesh = jax.sharding.Mesh(np.array(jax.devices()[:3]), ("rows",))
    rows = jax.device_put(ROWS, jax.sharding.NamedSharding(mesh, jax.P("rows")))
    jax.jit(lambda x: host_callback.id_tap(lambda x, _: seen.append(x.tolist()), x))(rows)
    host_callback.barrier_wait()
    assert seen == [ROWS.tolist()]


@in_host_callback("id_print stop_outfeed_receiver")
def test_id_print_labels_its_output():
    stream = io.StringIO()
    show = jax.jit(lambda x: host_callback.id_print((x, [x[0]]), output_stream=stream, what="x"))
    show(ROWS[0])
    host_callback.barrier_wait()
    host_callback.stop_outfeed_receiver()
    assert stream.getvalue() == "what: x\n( [1. 2.] [ 1. ] )\n"


@in_host_callback("call")
def test_call_narrows_what_the_host_returns():
    def on_host(x):
        return {"mean": np.mean(x, dtype=np.float64), "count": x.size}

    shapes = {"mean": 0.0, "count": jax.ShapeDtypeStruct((), np.int32)}
    result = jax.jit(lambda x: host_callback.call(on_host, x, result_shape=shapes))(ROWS)
    assert result == {"mean": 3.5, "count": 6}


def test_taps_and_calls_share_one_order_eagerly_and_under_checkpoint():
    seen = []

    def steps(x):
        host_callback.call(lambda _: seen.append("call"), 0.0)
        tap = jax.checkpoint(lambda x: host_callback.id_tap(lambda *_: seen.append("tap"), x))
        return tap(x)

    jax.jit(steps)(1.0)
    steps(1.0)
    host_callback.barrier_wait()
    assert seen == ["call", "tap"] * 2


@in_host_callback("CallbackException")
def test_a_failure_is_raised_and_a_good_call_works_after_it():
    def invert(x, *_):
        return np.float32(1 / float(x))

    def run(function, x):
        try:
            return function(x).tolist()
        finally:
            host_callback.barrier_wait()

    call = jax.jit(lambda x: host_callback.call(invert, x, result_shape=SCALAR))
    tap = jax.jit(lambda x: host_callback.id_tap(invert, x))
    for function, expected in ((call, 0.25), (tap, 4)):
        with pytest.raises((RuntimeError, host_callback.CallbackException), match="division"):
            run(function, 0.0)
        assert run(function, 4.0) == expected
