"""The call forms of jit and its neighbours, and the modules that moved."""

import numpy as np
import pytest

from compat import jax

from .calls import calls

X = np.float32([1, 2])


def scale(x, by):
    return x * int(by)


@calls("jax.jit")
def test_jit_takes_each_releases_form():
    forms = [
        jax.jit(static_argnums=1)(scale),
        jax.jit(static_argnames="by")(scale, keep_unused=True),
        jax.jit(fun=scale, static_argnums=1, abstracted_axes=None, compiler_options=None),
        jax.jit(scale, None, None, 1),
    ]
    assert [jax.eval_shape(lambda x, f=f: f(x, "3"), X).shape for f in forms] == [(2,)] * 4
    assert forms[0](X, "3").tolist() == [3, 6]
    with pytest.raises(TypeError, match="static_argnum"):
        jax.jit(scale, static_argnum=1)


def test_jit_donates_by_name():
    x = jax.device_put(X) + 0
    assert jax.jit(lambda first, second: second + first, donate_argnames="second")(1, x)[1] == 3
    assert x.is_deleted()


@calls("jax.device_put")
def test_device_put_makes_a_copy_when_it_may_not_alias():
    x = jax.device_put(X, donate=True) + 0
    copy = jax.device_put({"x": x}, may_alias=False)["x"]
    placed = jax.device_put(x, jax.devices()[0], may_alias=False)
    traced = jax.jit(lambda x: jax.device_put(x, may_alias=False) + 1)(x)
    x.delete()
    assert (copy.tolist(), placed.tolist(), traced.tolist()) == ([1, 2], [1, 2], [2, 3])


@calls("jax.checkpoint", "jax.make_jaxpr", "jax.pmap")
def test_dropped_options_are_taken_while_unset():
    for checkpoint in (jax.checkpoint, jax.remat, jax.ad_checkpoint.checkpoint):
        square = checkpoint(lambda x: x * x, concrete=False)
        assert len(jax.make_jaxpr(square, abstracted_axes=None)(X).eqns) == 1
    assert jax.pmap(jax.grad(square), global_arg_shapes=None)(X).tolist() == [2, 4]
    with pytest.raises(NotImplementedError, match="static_argnums"):
        jax.checkpoint(square, concrete=True)


@calls("jax.enable_x64", "jax.experimental.disable_x64")
def test_each_spelling_of_x64():
    def width():
        return jax.dtypes.canonicalize_dtype(float).itemsize

    for enable in (jax.enable_x64, jax.experimental.enable_x64):
        with enable():
            assert width() == 8
            with enable(False):
                assert width() == 4
            with jax.experimental.disable_x64():
                assert width() == 4
            assert width() == 8
        assert (width(), enable(new_val=True)(width)()) == (4, 8)


@calls("jax.fwd_and_bwd", "jax.copy_to_host_async", "jax.process_indices")
def test_late_helpers():
    forward, backward = jax.fwd_and_bwd(lambda a, x: (a * x * x, a), argnums=1, has_aux=True)
    value, residuals, aux = forward(3.0, X)
    assert (value.tolist(), aux, backward(residuals, X).tolist()) == ([3, 12], 3, [6, 24])
    assert jax.copy_to_host_async([value, "text"])[0] is value
    assert jax.process_indices() == [0]


def test_the_config_object_is_in_its_old_module_too():
    from compat.jax.config import config

    assert config is jax.config
    assert config.jax_enable_x64 is False


@calls("jax.new_ref")
def test_a_mutable_array_under_its_first_name():
    if not hasattr(jax, "Ref"):
        pytest.skip("no mutable array")
    ref = jax.array_ref(jax.numpy.asarray(X))
    assert isinstance(ref, jax.ArrayRef)
    assert ref[...].tolist() == [1, 2]


@calls(*(f"jax.experimental.export.{name}" for name in ("export", "call", "serialize")))
@calls("jax.export.deserialize")
def test_the_first_interface_of_export():
    if not hasattr(jax, "export"):
        pytest.skip("no export")
    from compat.jax.experimental import export

    [size] = jax.export.symbolic_shape("n")
    exporter = export.export(lambda x: x * 2, lowering_platforms=["cpu"])
    exported = exporter(jax.ShapeDtypeStruct((size,), np.float32))
    assert export.call(export.deserialize(export.serialize(exported)))(X).tolist() == [2, 4]
