# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.scipy.integrate import trapezoid as trapezoid
from jax.scipy.integrate import *
