"""The hooks that bring back members, options and leniency, as the table lists them."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from .._dispatch.release import JAX_RELEASE
from .._names import behaviour
from .._names.behaviour import MEMBERS, STRICTER
from .._names.behaviour.kinds import Stricter
from .._names.version_text import numbers
from .code_behind import code_behind
from .hooks import MemberHook, Swap
from .like import wanted
from .methods import replacements
from .owners import classes_of
from .revived import pickles
from .revived.configuration import lost_options


def _has_hooks(rule: Stricter) -> bool:
    return bool(rule.by) and not rule.paths and (numbers(rule.since) or ()) <= JAX_RELEASE


def hooks_of_release() -> Iterator[Any]:
    """The leniency that working code could notice, if the wanted release had it."""
    like = wanted.release()
    for rule in STRICTER:
        if _has_hooks(rule) and rule.only_like and like and like < (numbers(rule.since) or ()):
            yield from code_behind(rule.by)()


def hooks() -> Iterator[Any]:
    yield from (Swap(*each) for each in replacements())
    for rule in STRICTER:
        if _has_hooks(rule) and not rule.only_like:
            yield from code_behind(rule.by)()
    yield from lost_options()
    yield from pickles.hooks()
    for entry in MEMBERS:
        for name in entry.names.split() if entry.by else ():
            value = inspect.getattr_static(code_behind(entry.by), name)
            for owner in classes_of(entry.owner):
                # A property may be left that only raises. Anything else is in use.
                is_free = isinstance(inspect.getattr_static(owner, name, property()), property)
                if is_free and _was_lost(f"{entry.owner}.{name}"):
                    yield MemberHook(owner, name, f"{entry.owner}.{name}", value)


def _was_lost(member: str) -> bool:
    """Whether it is gone, and is no attribute of instances nor one that is yet to come."""
    return behaviour.is_past(member, JAX_RELEASE) and not behaviour.holds_on(member, JAX_RELEASE)
