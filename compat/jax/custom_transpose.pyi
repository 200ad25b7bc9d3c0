# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.custom_transpose import *
