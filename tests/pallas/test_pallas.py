import base64
import functools
import importlib
import importlib.util
import inspect
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import compat
from examples import spiking_network as network
from tests.helpers import assert_equal, f32, like_first, lower_for, random
from tests.pallas.lowering import (
    HAS_PALLAS,
    HAS_TRITON,
    TRITON_NOTICE,
    module_for,
)

pytestmark = pytest.mark.filterwarnings(TRITON_NOTICE)


def scale_generator(factor, outs, interpret=False, **options):
    from compat import pallas as pl

    def kernel(x, out):
        out[...] = factor * x[...]

    rows = pl.BlockSpec((8, 128), lambda i: (i, 0))
    return pl.pallas_call(
        kernel,
        outs,
        grid=outs.shape[0] // 8,
        in_specs=[rows],
        out_specs=rows,
        compiler_params=pl.CompilerParams(**options),
        interpret=interpret,
    )


def scale(**options):
    op = compat.CustomOp(
        "scale",
        out_shapes=like_first,
        gpu_kernel_generator=scale_generator,
        reference=lambda x, outs, **static: scale_generator(outs=outs, interpret=True, **static)(x),
    )
    return functools.partial(op, factor=3.0, **options)


BOTH = {"num_warps": 8, "num_stages": 2, "dimension_semantics": ("parallel",)}


def synapses_with(degrees):
    starts = np.cumsum([0, *degrees], dtype=np.int32)
    return starts, np.random.default_rng(0).integers(0, len(degrees), starts[-1], np.int32)


def test_pallas_imports_or_says_why_not():
    if HAS_PALLAS:
        from jax.experimental import pallas

        assert importlib.import_module("compat.pallas").program_id is pallas.program_id
    else:
        with pytest.raises(ImportError, match=r"has no Pallas\. Install jax and jaxlib 0\.4\.18"):
            importlib.import_module("compat.pallas")


def test_the_public_names_stay_put(pl):
    assert {
        name: " ".join(inspect.signature(getattr(pl, name)).parameters) for name in pl.__all__
    } == {
        "BlockSpec": "block_shape index_map memory_space",
        "CompilerParams": "num_warps num_stages dimension_semantics vmem_limit_bytes",
        "atomic_add": "ref index value mask",
        "load": "ref index mask other",
        "pallas_call": "kernel out_shape grid in_specs out_specs input_output_aliases "
        "compiler_params interpret name others",
        "store": "ref index value mask",
    }
    assert not hasattr(pl, "__path__")


@pytest.mark.hazard(25)
def test_a_kernel_with_options_runs_in_interpret_mode(pl):
    op, x = scale(**BOTH), random(2, 16, 128)
    assert_equal(op(x[0]), 3 * x[0])
    assert_equal(jax.vmap(op)(x), 3 * x)


def test_a_block_without_a_map_is_the_first_block(pl):
    def kernel(x, total, first):
        total[...] = x[...].sum(keepdims=True)
        first[...] = x[...]

    specs = {"in_specs": [pl.BlockSpec([2])], "out_specs": [pl.BlockSpec([1]), pl.BlockSpec()]}
    call = pl.pallas_call(kernel, [f32(1), f32(2)], grid=(1,), interpret=True, **specs)
    assert [out.tolist() for out in call(np.float32([1, 2, 4, 8]))] == [[3], [1, 2]]


def masked_copy(pl, **options):
    def kernel(x, _, out):
        lanes = jnp.arange(4)
        tail = pl.load(x, pl.ds(3, 4), mask=lanes < 2, other=-1)
        pl.store(out, (0, pl.ds(2, 4)), tail, mask=lanes < 3)
        pl.store(out, (1, lanes * 2), 7, mask=lanes == 1)

    call = pl.pallas_call(kernel, f32(2, 5), input_output_aliases={1: 0}, **options)
    return call, np.float32([1, 2, 3, 4, 5]), np.zeros((2, 5), np.float32)


def test_a_mask_guards_the_cells_past_the_end(pl):
    call, *inputs = masked_copy(pl, interpret=True)
    assert call(*inputs).tolist() == [[0, 0, 4, 5, -1], [0, 0, 7, 0, 0]]


def atomics(pl, **options):
    def kernel(cells, values, _, out, before):
        lanes = values[...] != 9
        before[...] = pl.atomic_add(out, (0, cells[...]), values[...], mask=lanes)

    start = np.full((2, 2), 3, "f4")
    cells, values = np.int32([0, 1, 0, 1]), np.float32([5, 9, 2, 4])
    call = pl.pallas_call(kernel, [f32(2, 2), f32(4)], input_output_aliases={2: 0}, **options)
    return call, cells, values, start


def test_atomics_honour_masks_and_repeated_indices(pl):
    call, *inputs = atomics(pl, interpret=True)
    out, before = call(*inputs)
    assert out.tolist() == [[10, 7], [3, 3]]
    assert np.asarray(before)[[0, 2, 3]].tolist() == [3, 8, 3]


@pytest.mark.parametrize("example", [masked_copy, atomics])
def test_a_gpu_gets_the_real_helpers(pl, example):
    call, *inputs = example(pl)
    assert "xla.gpu.triton" in module_for("cuda", call, *inputs)
    assert "scatter" not in str(jax.make_jaxpr(call)(*inputs))


@pytest.mark.parametrize("example", [masked_copy, atomics])
def test_without_triton_a_gpu_interprets_the_kernel_and_says_so(pl, example):
    if HAS_TRITON:
        pytest.skip("no Pallas that lacks Triton")
    with pytest.warns(RuntimeWarning, match="a GPU runs this kernel in interpret mode"):
        call, *inputs = example(pl)
    assert "custom_call" not in lower_for("cuda", call, *inputs)
    interpreted = example(pl, interpret=True)[0]
    jax.tree_util.tree_map(assert_equal, call(*inputs), interpreted(*inputs))


@pytest.mark.hazard(25)
def test_the_warp_count_reaches_the_cuda_module(pl):
    x = random(2, 16, 128)
    direct = scale_generator(3.0, f32(16, 128), **BOTH)
    # Twice, since some releases use the options up.
    for function in (lambda x: direct(x[0]), lambda x: direct(x[1]), jax.vmap(scale(**BOTH))):
        text = module_for("cuda", function, x)
        assert re.findall(r"num_(?:stages|warps) = \d+", text) == [
            "num_stages = 2",
            "num_warps = 8",
        ]
        assert "tpu_custom_call" not in text


def test_a_kernel_with_no_options_goes_to_triton(pl):
    assert "num_warps = 4" in module_for("cuda", scale(), random(16, 128))


@pytest.mark.hazard(25)
def test_the_same_generator_gives_a_tpu_its_own_options(pl):
    def lower(**options):
        text = module_for("tpu", scale(**options), random(16, 128))
        assert "xla.gpu.triton" not in text
        return text, base64.b64decode(re.search(r"body\\22: ?\\22([\w+/=]+)", text)[1])

    text, body = lower(**BOTH, vmem_limit_bytes=1234560)
    assert "1234560" in text
    assert b"dimension_semantics<parallel>" in body
    assert b"dimension_semantics<parallel>" not in lower()[1]


def test_the_example_kernel_counts_as_the_numba_kernel_does(pl):
    # No synapses, exactly one chunk, several chunks, and a last chunk that overhangs the array.
    synapses = synapses_with([0, 128, 300, 1, 129, 5])
    spikes = np.array([[1, 1, 1, 0, 1, 1], [0, 0, 1, 1, 0, 0], [0] * 6], bool)
    kernel = network.count_arrivals_on_gpu(excitatory=3, interpret=True)
    expected = np.stack([network.count_arrivals(row, *synapses, excitatory=3) for row in spikes])
    assert expected.sum(2).tolist() == [[428, 134], [300, 1], [0, 0]]
    assert_equal(jax.vmap(kernel, (0, None, None))(spikes, *synapses), expected)
    assert_equal(kernel(spikes[0], *synapses_with([0] * 6)), np.zeros((2, 6)))


def test_the_example_lowers_for_cuda(pl):
    op = functools.partial(network.count_arrivals, excitatory=1)
    assert "num_warps = 2" in module_for("cuda", op, np.ones(3, bool), *synapses_with([3, 0, 200]))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"num_warps": 3}, ValueError, "power of two"),
        ({"num_warps": 0}, ValueError, "at least 1"),
        ({"num_stages": 2.0}, TypeError, "must be an integer"),
        ({"dimension_semantics": "parallel"}, ValueError, "must be a tuple"),
        ({"dimension_semantics": ["serial"]}, ValueError, "'parallel' or 'arbitrary'"),
        ({"dimension_semantics": ["parallel"] * 2}, ValueError, "one entry for each axis"),
    ],
)
def test_a_bad_option_is_named(pl, options, error, message):
    with pytest.raises(error, match=message):
        scale_generator(1.0, f32(8, 128), **options)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"num_warps": 4}, TypeError, r"write compiler_params=CompilerParams\(num_warps="),
        ({"compiler_params": {"triton": {}}}, TypeError, r"must be a compat\.pallas\.Compiler"),
        ({"backend": "triton"}, TypeError, "Leave backend= out"),
        ({"num_wraps": 4}, NotImplementedError, "has no option num_wraps"),
    ],
)
def test_another_spelling_is_refused(pl, keywords, error, message):
    with pytest.raises(error, match=message):
        pl.pallas_call(print, f32(1), **keywords)


def test_misused_helpers_are_refused(pl):
    def trace(kernel):
        jax.eval_shape(pl.pallas_call(kernel, jax.ShapeDtypeStruct((2,), "i4"), interpret=True))

    with pytest.raises(TypeError, match="shape and then a function"):
        pl.BlockSpec(lambda i: i, (8,))
    with pytest.raises(TypeError, match="float32 does not fit a ref of dtype int32"):
        trace(lambda out: pl.store(out, ..., 0.5))
    with pytest.raises(ValueError, match="Give mask= too"):
        trace(lambda out: pl.load(out, 0, other=1))


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_a_generator_gets_the_output_shapes_only_if_it_names_them(platform):
    seen = []

    def plain(**static):
        seen.append(static)
        return jnp.sin

    def with_outs(outs, **static):
        return plain(shape=outs.shape, **static)

    for generator in (plain, with_outs):
        op = compat.CustomOp("op", out_shapes=like_first, gpu_kernel_generator=generator)
        assert "sine" in lower_for(platform, functools.partial(op, n=2), random(3))
    assert seen == [{"n": 2}, {"n": 2, "shape": (3,)}]


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        (lambda: lambda x: x[:2], "the GPU kernel returned .* for output 0"),
        (lambda: lambda x: x.astype("i4"), "the GPU kernel returned .* for output 0"),
        (lambda: None, "the result of gpu_kernel_generator"),
        (lambda block: jnp.sin, "gpu_kernel_generator raised TypeError"),
        ("kernel", "gpu_kernel_generator"),
    ],
)
def test_a_faulty_generator_is_named(generator, message):
    make = functools.partial(compat.CustomOp, "op", out_shapes=like_first)
    with pytest.raises(TypeError, match=f"op: {message}"):
        lower_for("cuda", make(gpu_kernel_generator=generator), random(3))
