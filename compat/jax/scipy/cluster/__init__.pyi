# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import vq as vq
from jax.scipy.cluster import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import vq as vq
