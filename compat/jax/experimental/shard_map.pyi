# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.experimental.shard_map import shard_map as shard_map
from jax._src.shard_map import shard_map_p as shard_map_p
from jax.experimental.shard_map import *
