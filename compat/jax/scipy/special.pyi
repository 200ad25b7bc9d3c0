# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.scipy.special import zeta as zeta
from jax.scipy.special import *
