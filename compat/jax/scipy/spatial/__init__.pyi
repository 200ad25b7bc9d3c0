# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import transform as transform
from jax.scipy.spatial import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import transform as transform
