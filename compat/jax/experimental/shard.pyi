# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.sharding import auto_axes as auto_axes
from jax.sharding import explicit_axes as explicit_axes
from jax.sharding import reshard as reshard
from jax.experimental.shard import *
