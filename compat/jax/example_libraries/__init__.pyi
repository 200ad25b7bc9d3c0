# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import optimizers as optimizers
from . import stax as stax
from jax.example_libraries import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import optimizers as optimizers
from . import stax as stax
