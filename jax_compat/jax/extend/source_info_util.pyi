# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat.jax.extend.source_info_util import *
