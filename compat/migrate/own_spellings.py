"""Finding a spelling of JAX's own that serves a use on every release that reaches it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from .._names import census, respellings
from .._names.entries import Adapted, Gone
from .._names.table import by_path
from . import support
from .uses import Use, Uses


class Respelling(NamedTuple):
    old: str  # The part of the use's path that goes.
    new: str
    keywords: dict[str, str]  # Those that are renamed.


def candidates(uses: Uses, use: Use) -> Iterator[Respelling]:
    """Yield the best first."""
    old = support.standing(use.path).name
    if getattr(census.details().get(old), "kind", "") == "method":
        old = old.rpartition(".")[0]
    for new in _synonyms(old):
        found = support.standing(use.path.replace(old, new, 1))
        if not support.is_known(new) or (found.absent | found.warns) & use.live:
            continue
        keywords = _keywords(uses, use, new) if use.path == old else {}
        if keywords is not None and _takes_the_call(uses, use, old, new, keywords):
            yield Respelling(old, new, keywords)


def _synonyms(path: str) -> list[str]:
    entry = by_path().get(path)
    found = [path, *(entry.spellings if entry and not isinstance(entry, Gone) else ())]
    successors = {**respellings.SUCCESSORS, **respellings.SUCCESSORS_BY_KEYWORD}
    return list(dict.fromkeys([*found, *(successors[p] for p in found if p in successors)]))


def _keywords(uses: Uses, use: Use, path: str) -> dict[str, str] | None:
    """Return the keywords to rename, or None if the function lacks one under any name."""
    pairs = respellings.KEYWORDS.get(path, [])
    other = {a: b for pair in pairs for a, b in (pair, pair[::-1])}

    def is_taken(keyword: str) -> bool:
        if support.has_ever_taken(path, keyword):
            return not support.keyword_standing(path, keyword).absent & use.live
        # With no row, every release takes it or none does.
        return keyword not in respellings.DROPPED_KEYWORDS.get(path, ())

    lacking = [keyword for keyword in use.keywords if not is_taken(keyword)]
    if all(k in other and other[k] not in use.keywords and is_taken(other[k]) for k in lacking):
        return {keyword: other[keyword] for keyword in lacking}
    return None


def _takes_the_call(uses: Uses, use: Use, old: str, new: str, renamed: dict[str, str]) -> bool:
    call = use.reference and use.path == old and uses.call(use.reference)
    if respellings.SUCCESSORS_BY_KEYWORD.get(old) == new or renamed:
        if use.reference is None:
            return True  # Its uses decide.
        if not call or len(use.keywords) < len(call.keywords) or use.place.in_fstring:
            return False
        # For functools.partial, the first argument is the function itself.
        is_by_keyword = len(call.args) <= 1 and not any(
            isinstance(a, ast.Starred) for a in call.args
        )
        return is_by_keyword or old == new
    if not (isinstance(by_path().get(new), Adapted) and support.supplied(new) & use.live):
        return True
    if call:
        return not uses.change_in(use, new)
    # The mirror too hands out JAX's own class, but an adapted function may be called in any way.
    is_class = new.rpartition(".")[2][:1].isupper()
    return use.reference is None or (is_class and use.path == old) or old != use.path
