# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.xla_bridge import default_backend as default_backend
from ..._mirror.adapters.ancient import device_count as device_count
from jax.extend.backend import get_backend as get_backend
from jax.extend.backend import get_compile_options as get_compile_options
from ..._mirror.adapters.ancient import local_device_count as local_device_count
from ..._mirror.adapters.ancient import process_index as process_index
from jax._src.lib import xla_client as xla_client
from jax.lib.xla_bridge import *
