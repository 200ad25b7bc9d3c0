# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import ad as ad
from . import batching as batching
from . import mlir as mlir
from . import partial_eval as partial_eval
from . import pxla as pxla
from . import xla as xla
from jax.interpreters import traceback_util as traceback_util
from jax.interpreters import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import ad as ad
from . import batching as batching
from . import mlir as mlir
from . import partial_eval as partial_eval
from . import pxla as pxla
from . import xla as xla
