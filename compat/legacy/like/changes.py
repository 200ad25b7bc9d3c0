"""Applying the table's changed results to calls from old code."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from typing import Any

from ..._dispatch.release import JAX_RELEASE
from ..._names.behaviour import CHANGED
from ..._names.behaviour.kinds import Changed
from ..._names.version_text import numbers
from .. import usage
from ..code_behind import code_behind
from ..insiders import outsider
from . import wanted
from .restorer import Function, Restorer

# Those that the installed release has made, oldest first.
_MADE = sorted(
    ((since, entry) for entry in CHANGED if (since := numbers(entry.since) or ()) <= JAX_RELEASE),
    key=lambda pair: pair[0],
)


def restorer_of(entry: Changed, path: str = "") -> Restorer:
    """With no path, any of the entry's: they share their hooks."""
    found = code_behind(entry.by)
    return found[path or entry.paths.split()[0]] if isinstance(found, dict) else found


def watching(path: str, function: Function) -> Function:
    """Return the function, made to give the wanted release's result or to log that it does not."""
    for since, entry in reversed(_MADE):  # An older change wraps the newer ones.
        if path in entry.paths.split():
            function = _watching(entry, since, path, function)
    return function


def _watching(entry: Changed, since: tuple[int, ...], path: str, function: Function) -> Function:
    restorer = restorer_of(entry, path)

    @functools.wraps(function, updated=())
    def watched(*args: Any, **kwargs: Any) -> Any:
        like = wanted.release()
        is_settled = like is not None and (like >= since or (restorer.hooks and not restorer.old))
        if is_settled or not _is_affected(restorer.affects, args, kwargs):
            return function(*args, **kwargs)
        if like is not None and restorer.old:
            return restorer.old(function, *args, **kwargs)
        log_change(path, entry)
        return function(*args, **kwargs)

    return watched


def _is_affected(affects: Function, args: Any, kwargs: Any) -> bool:
    try:
        return bool(affects(*args, **kwargs))
    except Exception:  # A form of call that came later, or a bad one, which JAX will explain.
        return False


def log_change(path: str, entry: Changed) -> None:
    """Log the line of old code whose call, now running, may not give what it once did."""
    restorer = restorer_of(entry)
    remedy = f"--like with a release before {entry.since} gives the old result."
    if not (restorer.old or restorer.hooks):
        remedy = restorer.why_not
    message = f"{path} changed in JAX {entry.since}. {entry.what} {remedy}"
    usage.record_change(path, message, outsider(sys._getframe(1)))


def watches() -> Iterator[Any]:
    """The hooks that see changed calls which `watching` cannot, whatever release is wanted."""
    for since, entry in _MADE:
        # Asking an entry with paths would import its code, which can wait until one is fetched.
        if not entry.paths and (put := restorer_of(entry).watches):
            yield from put(functools.partial(_watching, entry, since))


def hooks() -> Iterator[Any]:
    """Put in force what the wanted release needs, apart from the functions' own wrappers."""
    like = wanted.release()
    for since, entry in _MADE:
        if like is not None and like < since and (put := restorer_of(entry).hooks):
            yield from put()
