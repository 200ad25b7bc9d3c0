# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any as _Any
DeviceLocalLayout: _Any
from jax.experimental.layout import Format as Format
from jax.experimental.layout import with_layout_constraint as _with_dll_constraint
with_dll_constraint = _with_dll_constraint
from jax.experimental.layout import with_layout_constraint as with_layout_constraint
from jax.experimental.layout import *
