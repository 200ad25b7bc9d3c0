"""The hooks that bring back members, options and leniency, as the table lists them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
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
from .revived import ancient_members, equations, jit_name, pickles
from .revived.configuration import lost_options

Function = Callable[..., Any]


def _is_refused(rule: Stricter) -> bool:
    return bool(rule.by) and (numbers(rule.since) or ()) <= JAX_RELEASE


def _is_wanted(rule: Stricter) -> bool:
    return (wanted.release() or JAX_RELEASE) < (numbers(rule.since) or ())


def lenient(path: str, function: Function) -> Function:
    """Return the function at a path, made to take what it took."""
    for rule in STRICTER:
        if path in rule.paths.split() and _is_refused(rule):
            adapted = code_behind(rule.by)(function)
            function = _while_wanted(rule, adapted, function) if rule.only_like else adapted
    return function


def _while_wanted(rule: Stricter, old: Function, own: Function) -> Function:
    return lambda *args, **kwargs: (old if _is_wanted(rule) else own)(*args, **kwargs)


def hooks_of_release() -> Iterator[Any]:
    """The leniency that working code could notice, if the wanted release had it."""
    if (wanted.release() or JAX_RELEASE) < JAX_RELEASE and JAX_RELEASE >= (0, 4, 31):
        yield from equations.hiding_added()  # The census says which parameters came after it.
    for rule in STRICTER:
        if _is_refused(rule) and not rule.paths and rule.only_like and _is_wanted(rule):
            yield from code_behind(rule.by)()


def hooks() -> Iterator[Any]:
    yield from (Swap(*each) for each in replacements())
    for rule in STRICTER:
        if _is_refused(rule) and not (rule.paths or rule.only_like):
            yield from code_behind(rule.by)()
    yield from lost_options()
    yield from ancient_members.hooks()
    yield from pickles.hooks()
    yield from jit_name.hooks()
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
