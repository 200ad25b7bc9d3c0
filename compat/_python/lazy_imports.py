"""Python 3.15's ``lazy from module import name``, which is resolved at the name's first use."""

from __future__ import annotations

import dis
import sys
import types
from types import CodeType, FrameType

# Callers test this first, so that other Pythons pay for none of the functions below.
HAS_LAZY_IMPORTS = hasattr(types, "LazyImportType")

_IMPORT_NAME = dis.opmap["IMPORT_NAME"]
# The instructions that have resolved one. What they fetch is stored under another module's name.
RESOLVERS: set[tuple[CodeType, int]] = set()


def is_unresolved(value: object) -> bool:
    """Whether this only holds a lazy import's place in a module's dict."""
    return type(value) is types.LazyImportType  # type: ignore[attr-defined]


def are_all_lazy() -> bool:
    return bool(sys.get_lazy_imports() == "all")  # type: ignore[attr-defined]


def is_guessing() -> bool:
    """Whether the running search only guesses that a lazily imported name is a submodule.

    Python tries that before the module's ``__getattr__``, and goes on only if no finder answers.
    """
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name != "_find_and_load_unlocked":
        frame = frame.f_back
    return bool(frame.f_locals.get("lazy_submodule"))


def note_resolver(fetcher: FrameType) -> None:
    """An import asks whether a name is there, then fetches it. A lazy one has no statement."""
    caller = fetcher.f_back if fetcher.f_code.co_name == "_handle_fromlist" else None
    if caller and caller.f_code.co_code[caller.f_lasti] not in (_IMPORT_NAME, dis.EXTENDED_ARG):
        RESOLVERS.add((caller.f_code, caller.f_lasti))
