# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import fuser as fuser
from . import mosaic_gpu as mosaic_gpu
from . import tpu as tpu
from . import tpu_sc as tpu_sc
from jax.pallas import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import fuser as fuser
from . import mosaic_gpu as mosaic_gpu
from . import tpu as tpu
from . import tpu_sc as tpu_sc
