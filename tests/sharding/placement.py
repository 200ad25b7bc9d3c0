"""Where the shards of an array live."""

import contextlib

import jax
import numpy as np
import pytest

import compat
from compat.sharding import AxisType

DEVICES = np.array(jax.devices("cpu"))
# Out of order, so that a test can tell the mesh's order from that of the ids.
LINE = jax.sharding.Mesh(DEVICES[[1, 0, 3, 2]], ("x",))
GRID = jax.sharding.Mesh(DEVICES[[2, 0, 3, 1]].reshape(2, 2), ("x", "y"))


def shards(array):
    """Map each device's id to what it holds."""
    return {shard.device.id: np.asarray(shard.data).tolist() for shard in array.addressable_shards}


def blocks(array):
    """Map each device's id to its block, written as in "0:2 0:4"."""
    return {
        shard.device.id: " ".join(
            "{}:{}".format(*part.indices(size)) for part, size in zip(shard.index, array.shape)
        )
        for shard in array.addressable_shards
    }


def mesh_like(mesh, *kinds):
    """Return the mesh with other axis types, or skip the test."""
    types = tuple(AxisType[kind] for kind in kinds)
    if set(kinds) != {"Auto"} and not hasattr(jax.sharding, "AxisType"):
        pytest.skip("no Explicit meshes")
    return compat.make_mesh(mesh.devices.shape, mesh.axis_names, types, devices=mesh.devices.flat)


@contextlib.contextmanager
def skipping(refusal, reason):
    """Skip the test if compat refuses in just these words."""
    try:
        yield
    except NotImplementedError as error:
        if refusal not in str(error):
            raise
        pytest.skip(reason)


def where_partly_manual(function, *args):
    with skipping("cannot map over only some axes of a mesh", "no partly manual shard_map"):
        return function(*args)
