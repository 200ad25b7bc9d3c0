# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from .._mirror.adapters.ancient import index as index
from .._mirror.adapters.ancient import index_add as index_add
from .._mirror.adapters.ancient import index_max as index_max
from .._mirror.adapters.ancient import index_min as index_min
from .._mirror.adapters.ancient import index_mul as index_mul
from .._mirror.adapters.ancient import index_update as index_update
from jax.ops import segment_max as segment_max
from jax.ops import segment_min as segment_min
from jax.ops import segment_prod as segment_prod
from jax.ops import segment_sum as segment_sum
from jax.ops import *
