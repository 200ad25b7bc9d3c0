# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.typing import DTypeLike as DTypeLike
from jax.typing import *
