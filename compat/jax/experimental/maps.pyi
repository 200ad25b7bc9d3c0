# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from ..._mirror.adapters.ancient import Mesh as Mesh
from jax.interpreters.pxla import thread_resources as thread_resources
from jax.experimental.maps import *
