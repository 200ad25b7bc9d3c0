# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.xla_bridge import backend_xla_version as backend_xla_version
from jax._src.xla_bridge import backends as backends
from jax.extend.backend import clear_backends as clear_backends
from jax.extend.backend import get_backend as get_backend
from jax.extend.backend import get_compile_options as get_compile_options
from jax.extend.backend import get_default_device as get_default_device
from jax.extend.backend import ifrt_proxy as ifrt_proxy
from jax._src.xla_bridge import register_backend_factory as register_backend_factory
from jax.extend.backend import *
