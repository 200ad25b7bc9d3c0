# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax._src.core import abstract_token as abstract_token
from jax._src.ffi import build_ffi_lowering_function as build_ffi_lowering_function
from jax.ffi import ffi_call as ffi_call
from jax.ffi import ffi_lowering as ffi_lowering
from jax.ffi import include_dir as include_dir
from jax.ffi import pycapsule as pycapsule
from jax.ffi import register_ffi_target as register_ffi_target
from jax.ffi import *
