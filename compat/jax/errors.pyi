# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.extend.core import InconclusiveDimensionOperation as InconclusiveDimensionOperation
from jaxlib.xla_client import XlaRuntimeError as _JaxRuntimeError
JaxRuntimeError = _JaxRuntimeError
from jax.extend.core import JaxprTypeError as JaxprTypeError
from jax.errors import *
