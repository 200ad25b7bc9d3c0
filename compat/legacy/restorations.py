"""The hooks that bring back members, options and leniency, as the table lists them."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from .._dispatch.release import JAX_RELEASE
from .._names.behaviour import MEMBERS, STRICTER
from .._names.version_text import numbers
from .code_behind import code_behind
from .hooks import MemberHook, Swap
from .methods import replacements
from .owners import classes_of


def hooks() -> Iterator[Any]:
    yield from (Swap(*each) for each in replacements())
    for rule in STRICTER:
        if rule.by and (numbers(rule.since) or ()) <= JAX_RELEASE:
            yield from code_behind(rule.by)()
    for entry in MEMBERS:
        for name in entry.names.split() if entry.by else ():
            value = inspect.getattr_static(code_behind(entry.by), name)
            for owner in classes_of(entry.owner):
                if not hasattr(owner, name):
                    yield MemberHook(owner, name, f"{entry.owner}.{name}", value)
