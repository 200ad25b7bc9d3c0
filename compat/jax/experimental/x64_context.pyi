# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from ..._mirror.adapters.top_level.x64 import disable_x64 as disable_x64
from jax._src.config import enable_x64 as enable_x64
from jax.experimental.x64_context import *
