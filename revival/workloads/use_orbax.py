"""orbax-checkpoint: saving and restoring trees of arrays."""

from steps import Numbers, data, main, step

# isort: split
import tempfile
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import orbax.checkpoint as ocp
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def state(scale: float = 1.0) -> Any:
    return {"layer": {"weights": scale * jnp.asarray(data(4, 2))}, "count": jnp.arange(3)}


@step
def pytree() -> Numbers:
    noise = jax.random.normal(jax.random.PRNGKey(0), (2,))
    with tempfile.TemporaryDirectory() as folder:
        ocp.PyTreeCheckpointer().save(f"{folder}/saved", {**state(), "noise": noise, "epoch": 7})
        return ocp.PyTreeCheckpointer().restore(f"{folder}/saved")


@step
def manager() -> Numbers:
    with tempfile.TemporaryDirectory() as folder:
        manager = ocp.CheckpointManager(folder, options=ocp.CheckpointManagerOptions(max_to_keep=2))
        for epoch in range(3):
            manager.save(epoch, args=ocp.args.StandardSave(state(epoch)))
        manager.wait_until_finished()
        return sorted(manager.all_steps()), manager.restore(
            2, args=ocp.args.StandardRestore(state())
        )


@step
def restore_with_another_sharding() -> Numbers:
    mesh = Mesh(np.array(jax.devices()), ("x",))
    rows, columns = (NamedSharding(mesh, PartitionSpec(*axes)) for axes in (["x"], [None, "x"]))
    with tempfile.TemporaryDirectory() as folder:
        checkpointer = ocp.StandardCheckpointer()
        checkpointer.save(f"{folder}/saved", {"w": jax.device_put(data(4, 2), rows)})
        wanted = {"w": jax.ShapeDtypeStruct((4, 2), jnp.float32, sharding=columns)}
        restored = checkpointer.restore(f"{folder}/saved", args=ocp.args.StandardRestore(wanted))
    return [shard.data for shard in restored["w"].addressable_shards]


@step
def rename_parameters() -> Numbers:
    moves = {"kernel": ocp.Transform(original_key="layer/weights")}
    return ocp.apply_transformations(state(), moves, {"kernel": jnp.zeros((4, 2))})


if __name__ == "__main__":
    main()
