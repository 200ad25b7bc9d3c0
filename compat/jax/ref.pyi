# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax import Ref as _ArrayRef
ArrayRef = _ArrayRef
from jax import new_ref as _array_ref
array_ref = _array_ref
from jax.ref import *
