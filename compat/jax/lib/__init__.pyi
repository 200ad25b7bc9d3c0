# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import xla_bridge as xla_bridge
from . import xla_client as xla_client
from . import xla_extension as xla_extension
from jax.lib import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import xla_bridge as xla_bridge
from . import xla_client as xla_client
from . import xla_extension as xla_extension
