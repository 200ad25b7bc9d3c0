# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat.jax.experimental.shard_map import *
