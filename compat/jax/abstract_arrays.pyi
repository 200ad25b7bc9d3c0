# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.core import ShapedArray as ShapedArray
from jax.extend.core import array_types as array_types
from typing import Any as _Any
raise_to_shaped: _Any
from jax.abstract_arrays import *
