# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.sharding import AxisType as AxisType
from jax.extend.sharding import GSPMDSharding as GSPMDSharding
from .._mirror.adapters.ancient import NamedSharding as _MeshPspecSharding
MeshPspecSharding = _MeshPspecSharding
from jax.sharding import NamedSharding as NamedSharding
from jax.sharding import PartitionSpec as PartitionSpec
from .._mirror.adapters.sharding import XLACompatibleSharding as XLACompatibleSharding
from jax.sharding import auto_axes as auto_axes
from jax.sharding import explicit_axes as explicit_axes
from jax.sharding import get_abstract_mesh as get_abstract_mesh
from jax.sharding import get_mesh as get_mesh
from jax.sharding import is_single_device_sharding as is_single_device_sharding
from jax.sharding import make_single_device_sharding as make_single_device_sharding
from jax.sharding import reshard as reshard
from jax.sharding import set_mesh as set_mesh
from jax._src.mesh import use_abstract_mesh as use_abstract_mesh
from typing import Any as _Any
use_mesh: _Any
from jax.sharding import *
