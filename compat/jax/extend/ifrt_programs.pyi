# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jaxlib.xla_client import ifrt_programs as ifrt_programs
from jax.extend.ifrt_programs import *
