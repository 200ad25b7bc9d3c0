"""Lowering a Pallas kernel for a device that is absent."""

import contextlib
import functools
import importlib.util
import inspect
import re

import jax
import pytest

from tests.helpers import f32, lower_for, random

HAS_PALLAS = importlib.util.find_spec("jax.experimental.pallas") is not None
HAS_TRITON = HAS_PALLAS and importlib.util.find_spec("jax._src.pallas.triton") is not None
TRITON_NOTICE = "ignore:The Pallas Triton backend is (deprecated|gone)"

# How JAX says that it must see the device, or its compiler, before it lowers a kernel.
NEEDS_DEVICE = re.compile(
    "'pallas_call' not found for platform cuda|Cannot lower pallas_call on platform"
    "|has no attribute 'get_compute_capability'|Unknown backend: 'gpu'|Unrecognized TPU device kind"
)


def described_gpu():
    """Recent releases lower for a GPU that is absent only if it is described."""
    device = getattr(jax.sharding, "AbstractDevice", None)
    if device is None or "platform" not in inspect.signature(device).parameters:
        return contextlib.nullcontext()
    mesh = jax.sharding.AbstractMesh((), (), abstract_device=device("NVIDIA H100", None, "cuda"))
    return jax.sharding.use_abstract_mesh(mesh)


@functools.cache
def needs_device(platform):
    """Ask JAX alone, so that no fault of ours can turn into a skip."""
    from jax.experimental import pallas

    def copy(x, out):
        out[...] = x[...]

    if hasattr(pallas, "loop"):
        return False  # Such a Pallas lowers anywhere, but by default perhaps not through Triton.
    call = pallas.pallas_call(copy, f32(8, 128))
    try:
        lower_for(platform, call, random(8, 128))
    except (AttributeError, RuntimeError, ValueError) as error:
        if NEEDS_DEVICE.search(str(error)):
            return True
        raise
    return False


def module_for(platform, function, *inputs):
    if platform == "cuda" and not HAS_TRITON:
        pytest.skip("no Triton backend in Pallas")
    if needs_device(platform):
        pytest.skip(f"no Pallas lowering for {platform} without the device")
    with described_gpu() if platform == "cuda" else contextlib.nullcontext():
        return lower_for(platform, function, *inputs)
