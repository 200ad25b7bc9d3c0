# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from compat import *
from compat import __version__ as __version__
