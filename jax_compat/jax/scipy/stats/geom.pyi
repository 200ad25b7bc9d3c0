# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat.jax.scipy.stats.geom import *
