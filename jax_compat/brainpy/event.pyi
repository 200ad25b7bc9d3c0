# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat.brainpy.event import *
