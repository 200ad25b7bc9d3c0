# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.interpreters.pxla import thread_resources as thread_resources
from jax.experimental.maps import *
