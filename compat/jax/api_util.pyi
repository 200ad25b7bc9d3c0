# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.api_util import debug_info as debug_info
from jax.api_util import donation_vector as donation_vector
from jax.api_util import flatten_fun_nokwargs as flatten_fun_nokwargs
from jax._src.util import safe_map as safe_map
from jax.api_util import *
