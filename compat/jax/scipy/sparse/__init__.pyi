# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import linalg as linalg
from jax.scipy.sparse import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import linalg as linalg
