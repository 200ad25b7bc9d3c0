# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from ..._mirror.adapters.ancient import NamedSharding as NamedSharding
from ..._mirror.adapters.ancient import PartitionSpec as PartitionSpec
from jax._src.pjit import hashable_pytree as hashable_pytree
from jax.experimental.pjit import pjit as pjit
from jax.extend.core.primitives import jit_p as _pjit_p
pjit_p = _pjit_p
from jax.lax import with_sharding_constraint as with_sharding_constraint
from jax.experimental.pjit import *
