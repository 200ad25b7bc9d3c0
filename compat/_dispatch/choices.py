"""Finding a name among its homes, and the record of what was chosen."""

from __future__ import annotations

import importlib
from typing import Any, NoReturn, TypeVar

import jax

from .release import JAX_RELEASE, JAXLIB_RELEASE

T = TypeVar("T")

Release = tuple[int, ...]

CHOICES: dict[str, str] = {}
# The concerns that this release should have a home for and does not, each with where we looked.
HOMELESS: dict[str, str] = {}


def record(concern: str, choice: T) -> T:
    CHOICES[concern] = str(choice)
    return choice


class Missing:
    """Stands for a name that this JAX lacks, so that only the code that uses it fails.

    Even a test of its truth fails, or ``if guard:`` would let a call through unchecked.
    """

    def __init__(self, names: str) -> None:
        self._names = names

    def _fail(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            f"This feature of compat needs {self._names}, which JAX {jax.__version__} lacks. "
            "Upgrade jax-compat, or install a JAX from its support table."
        )

    __call__ = __getitem__ = __setitem__ = __instancecheck__ = __contains__ = __bool__ = _fail

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        self._fail()


def is_missing(found: Any) -> bool:
    return isinstance(found, Missing)


def first_found(concern: str, *homes: str, since: Release = ()) -> Any:
    """Return the object at the first ``"module:name"`` that exists, or a `Missing`.

    List the newest home first: an old alias may still exist, and warn. Before the release
    ``since``, it is no fault to lack the name, and the feature that needs it refuses.
    """
    return _find(concern, homes, is_expected=since <= min(JAX_RELEASE, JAXLIB_RELEASE))


def optional(concern: str, *homes: str, since: Release = (), until: Release = ()) -> Any:
    """As `first_found`, but None on a release that is right to lack the name.

    Those are the ones before ``since`` or after ``until``. On any other it has moved, and going on
    without it could give a wrong result.
    """
    if not (since or until):
        raise TypeError(f"Say which releases have {concern!r}, or use first_found.")
    earlier, later = sorted([JAX_RELEASE, JAXLIB_RELEASE])
    is_expected = since <= earlier and not (until and later > until)
    found = _find(concern, homes, is_expected)
    return None if is_missing(found) and not is_expected else found


def _find(concern: str, homes: tuple[str, ...], is_expected: bool) -> Any:
    for home in homes:
        module, _, path = home.partition(":")
        try:
            found = importlib.import_module(module)
            for name in path.split("."):
                found = getattr(found, name)
        except (ImportError, AttributeError):
            continue
        record(concern, home.replace(":", "."))
        return found
    names = " or ".join(home.replace(":", ".") for home in homes)
    record(concern, "missing" if is_expected else "not in this release")
    if is_expected:
        HOMELESS[concern] = names
    return Missing(names)


def register(table: Any, primitive: Any, rule: Any) -> None:
    """Add a rule. If its table is gone, JAX refuses that one transformation and no other."""
    if not is_missing(table):
        table[primitive] = rule
