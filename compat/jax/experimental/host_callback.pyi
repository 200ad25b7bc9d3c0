# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any as _Any
CallbackException: _Any
from ..._mirror.adapters.experimental.host_callback import CallbackFlavor as CallbackFlavor
from typing import Any as _Any
TapFunctionException: _Any
from typing import Any as _Any
barrier_wait: _Any
from typing import Any as _Any
call: _Any
from typing import Any as _Any
id_print: _Any
from typing import Any as _Any
id_tap: _Any
from typing import Any as _Any
stop_outfeed_receiver: _Any
from jax.experimental.host_callback import *
