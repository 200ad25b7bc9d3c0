"""jax.experimental.pallas through the mirror."""

import numpy as np
import pytest

from compat import jax
from tests.pallas.lowering import HAS_TRITON

from .calls import calls

if not hasattr(jax.experimental, "pallas"):
    pytest.skip("no Pallas", allow_module_level=True)

from compat.jax.experimental import pallas as pl
from compat.jax.experimental.pallas import tpu, triton

X = np.arange(8, dtype=np.float32)


def in_pallas(names):
    return calls(*(f"jax.experimental.pallas.{name}" for name in names.split()))


def copy(x_ref, out_ref):
    out_ref[...] = x_ref[...]


@in_pallas("BlockSpec pallas_call")
def test_a_block_spec_in_either_order():
    old, new = pl.BlockSpec(lambda i: (1 - i,), (4,)), pl.BlockSpec((4,), lambda i: (i,))
    swap = pl.pallas_call(copy, X, grid=(2,), in_specs=[old], out_specs=new, interpret=True)
    assert swap(X).tolist() == [4, 5, 6, 7, 0, 1, 2, 3]
    assert isinstance(old, pl.BlockSpec)


def test_a_block_shape_with_no_map_means_the_first_block():
    def count_and_sum(x_ref, out_ref):
        out_ref[...] = jax.numpy.full(1, 100 * x_ref.shape[0] + x_ref[...].sum())

    specs = [
        pl.BlockSpec((None, 4)),
        pl.BlockSpec((None, 4), None),
        pl.BlockSpec(None, (None, 4)),
        pl.BlockSpec(None, block_shape=(None, 4)),
        pl.BlockSpec(block_shape=(None, 4)),
        pl.BlockSpec(block_shape=(None, 4), index_map=None),
    ]
    for spec in specs:
        call = pl.pallas_call(count_and_sum, X[:1], grid=(1,), in_specs=[spec], interpret=True)
        assert call(X.reshape(2, 4)).tolist() == [406]


@in_pallas("triton.load triton.store loop align_to")
def test_helpers_within_a_kernel():
    def kernel(x_ref, out_ref):
        @pl.loop(1, 6, step=2, init_carry=np.float32(0))
        def total(i, carry):
            return carry + pl.load(x_ref, (i,))

        kept = triton.load(x_ref, mask=jax.numpy.arange(8) < 2, other=np.float32(-1))
        triton.store(out_ref, kept + total)

    assert pl.pallas_call(kernel, X, interpret=True)(X).tolist() == [9, 10, *[8] * 6]
    assert [pl.align_to(n, 8) for n in (0, 1, 8, 9)] == [0, 8, 8, 16]


def options_in(function):
    def find(jaxpr):
        for equation in jaxpr.eqns:
            if equation.primitive is pl.pallas_call_p:
                yield equation.params
        for inner in jax.core.subjaxprs(jaxpr):
            yield from find(inner)

    return str(list(find(jax.make_jaxpr(function)(X).jaxpr))).replace("': ", "=")


@in_pallas("triton.CompilerParams tpu.CompilerParams")
@pytest.mark.hazard(25)
def test_each_spelling_of_the_warp_count_reaches_jax():
    if not HAS_TRITON:
        pytest.skip("no Triton backend in Pallas")
    for options in (
        {"num_warps": 2},
        {"compiler_params": {"triton": {"num_warps": 2}}},
        {"compiler_params": {"num_warps": 2}},
        {"compiler_params": triton.CompilerParams(num_warps=2), "backend": "triton"},
        {"compiler_params": triton.TritonCompilerParams(num_warps=2)},
    ):
        assert "num_warps=2" in options_in(pl.pallas_call(copy, X, **options))
    params = tpu.TPUCompilerParams(dimension_semantics=("parallel",))
    call = pl.pallas_call(copy, X, grid=(1,), compiler_params=params, interpret=True)
    assert call(X).tolist() == X.tolist()


@in_pallas("ANY CostEstimate")
def test_names_that_left_the_tpu_module():
    for module in (pl, tpu):
        assert pl.BlockSpec(memory_space=module.ANY).memory_space.name == "ANY"
        assert module.CostEstimate(flops=3, transcendentals=0, bytes_accessed=8).flops == 3


@in_pallas("HOST")
def test_host_memory_under_both_names():
    if not hasattr(pl, "HOST"):
        pytest.skip("no host memory in Pallas")
    spaces = [pl.BlockSpec(memory_space=module.HOST).memory_space for module in (pl, tpu)]
    assert [space.name.upper() for space in spaces] == ["HOST", "HOST"]
