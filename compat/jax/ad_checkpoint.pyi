# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax import checkpoint as checkpoint
from jax import checkpoint as _remat
remat = _remat
from jax.ad_checkpoint import *
