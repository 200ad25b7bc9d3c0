"""Rewriting the text of one module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .dropped_uses import may_have_any
from .flow import Flow
from .source import Edit, Note, Source, SourceError, apply, parse, too_deep
from .uses import Uses

_BOM = "\ufeff"
_MENTION = re.compile(r"\b(jax|jaxlib|brainpy|brainstate)\b")
NEEDS_EXTRA = "migrate needs LibCST and pathspec. Install them: pip install 'jax-compat[migrate]'"


class Rewrite(NamedTuple):
    """The new text, and what is left to do by hand, by its line in the old text."""

    source: str
    notes: list[Note]


def rewrite(source: str) -> Rewrite:
    """Rewrite a module's text to run on every JAX, without running it.

    Raises `SourceError` if it does not parse, or passes the limit on size or nesting.
    """
    bom = _BOM if source.startswith(_BOM) else ""
    text = source.removeprefix(bom)
    edits, notes = find_edits(text)
    return Rewrite(bom + apply(text, edits), notes)


def analyse(source: Source, as_meant: bool) -> Uses | None:
    is_relevant = _MENTION.search(source.text) or may_have_any(source.text)
    return Uses(Flow(source.tree, as_meant)) if is_relevant else None


def find_edits(
    text: str, reserved: Iterable[str] = (), cell_starts: Sequence[int] = ()
) -> tuple[list[Edit], list[Note]]:
    try:
        from .file_plan import Plan
        from .fix_names import fix_names
        from .fix_numpy import fix_numpy
        from .fix_operators import fix_operators
        from .fix_versions import fix_versions
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(NEEDS_EXTRA, name=error.name) from error

    source = Source(text)
    try:
        uses = analyse(source, as_meant=True)
        if uses is None:
            return [], []
        plan = Plan(source, uses.flow, reserved, cell_starts)
        fix_versions(plan, uses.flow)
        fix_operators(plan, uses)
        fix_names(plan, uses)
        fix_numpy(plan, uses)
    except RecursionError:
        raise too_deep() from None
    edits = plan.edits()
    try:
        if edits:
            parse(apply(text, edits))
    except SourceError as error:
        raise SourceError(f"The rewrite would not parse. Please report this. {error}") from None
    return edits, sorted(set(plan.notes))
