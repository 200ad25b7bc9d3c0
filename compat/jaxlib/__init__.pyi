# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import hlo_helpers as hlo_helpers
from . import xla_client as xla_client
from . import xla_extension as xla_extension
from jaxlib import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import hlo_helpers as hlo_helpers
from . import xla_client as xla_client
from . import xla_extension as xla_extension
