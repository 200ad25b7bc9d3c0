# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import compilation_cache as compilation_cache
from jax.experimental.compilation_cache import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import compilation_cache as compilation_cache
