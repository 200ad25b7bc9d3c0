"""Whether a name of JAX's, or a keyword of one, works here through the mirror."""

from __future__ import annotations

from typing import Any

from .._dispatch.release import JAX_RELEASE
from .._names import census, releases
from .._names.table import by_path
from .._names.version_text import numbers
from .classes import AdaptedClass
from .keywords import takes
from .lookup import ABSENT, attribute
from .resolve import find, holds_names, original


def supports(path: str, keyword: str | None = None) -> bool:
    """Return whether ``compat.`` before a path of JAX's gives something on the installed release.

    Args:
        path: As ``"jax.lax.map"``.
        keyword: One that the function must honour too, as ``"batch_size"``. One that is taken only
            as None does not count.

    Raises:
        ValueError: If the path is not within jax or jaxlib.
    """
    parts = path.split(".") if isinstance(path, str) else []
    if parts[:1] not in (["jax"], ["jaxlib"]) or not all(part.isidentifier() for part in parts):
        raise ValueError(f"supports takes a path such as 'jax.lax.map', not {path!r}.")
    if not (keyword is None or (isinstance(keyword, str) and keyword.isidentifier())):
        raise ValueError(f"supports takes a keyword such as 'batch_size', not {keyword!r}.")
    try:
        found: Any = _find(path)
    except ModuleNotFoundError:  # The module needs another package.
        return False
    if found is ABSENT or keyword is None:
        return found is not ABSENT or (keyword is None and holds_names(path))
    is_ours = path in by_path() and found is not original(path)
    if (mark := _measured(f"{path}({keyword}=)", is_ours)) != "?":
        return mark == "+"
    try:
        return takes(found.own if isinstance(found, AdaptedClass) else found, keyword)
    except (TypeError, ValueError):  # It has no signature.
        return False


def _measured(label: str, is_ours: bool) -> str:
    """A signature may hide an adapter's keywords, or keep one of JAX's only to refuse it."""
    nearest = releases.around(JAX_RELEASE)[0]
    row = census.details().get(label)
    if row is None or not (is_ours or numbers(nearest) == JAX_RELEASE):
        return "?"
    marks = (is_ours and row.mirror) or row.status
    return marks[census.releases().index(nearest)] if marks else "?"


def _find(path: str) -> object:
    holder, _, name = path.rpartition(".")
    if holder in by_path() and isinstance(owner := find(holder), AdaptedClass):
        return owner.members.get(name) or attribute(owner.own, name)
    return find(path)
