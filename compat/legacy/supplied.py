"""The stand-ins that users have given for names in modules."""

from __future__ import annotations

from typing import Any

from .._mirror.lookup import ABSENT

# One per installation in force, by its id: each stand-in by its path.
NAMES: dict[int, dict[str, Any]] = {}


def _all() -> dict[str, Any]:
    return {path: value for names in list(NAMES.values()) for path, value in names.copy().items()}


def find(path: str) -> Any:
    return _all().get(path, ABSENT)


def modules() -> list[str]:
    """The modules around those names, with parents before their children."""
    return sorted({p.rsplit(".", n)[0] for p in _all() for n in range(1, p.count(".") + 1)})
