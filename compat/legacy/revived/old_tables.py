"""Tables of rules that JAX has merged into others."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._dispatch.autodiff import transpose_rules


class _ReducingTransposes(dict[Any, Callable[..., Any]]):
    """Such a rule got the named axes to reduce over first, and there are none now."""

    def __setitem__(self, primitive: Any, rule: Callable[..., Any]) -> None:
        super().__setitem__(primitive, rule)
        transpose_rules[primitive] = lambda *args, **params: rule((), *args, **params)


reducing_transposes = _ReducingTransposes()
