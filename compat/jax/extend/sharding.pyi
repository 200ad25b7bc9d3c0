# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.extend.sharding import GSPMDSharding as GSPMDSharding
from jax.extend.sharding import get_hlo_sharding_from_serialized_proto as get_hlo_sharding_from_serialized_proto
from jax.extend.sharding import get_op_sharding_from_serialized_proto as get_op_sharding_from_serialized_proto
from jax.extend.sharding import get_serialized_proto_from_hlo_sharding as get_serialized_proto_from_hlo_sharding
from jax._src.lib import xla_client as xla_client
from jax.extend.sharding import *
