"""Rewriting the text of one module."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from . import checker, support
from .aims import Aim, Surroundings, aim_for
from .analysis import Analysis
from .project_table import check_prefix
from .source import Edit, Note, SourceError, apply, edits_between, too_deep

_BOM = "\ufeff"
_MOST_ROUNDS = 4  # A mended import can bring more lines within reach.
NEEDS_EXTRA = "migrate needs LibCST and pathspec. Install them: pip install 'jax-compat[migrate]'"


class Rewrite(NamedTuple):
    """The new text, and what is left to do by hand, by its line in the old text."""

    source: str
    notes: list[Note]


def rewrite(source: str, *, jax: str | None = None, prefix: str | None = None) -> Rewrite:
    """Rewrite a module's text to run on every JAX, without running it.

    With neither option, no import of JAX's is dropped or moved, since other modules may need it.

    Args:
        source: The text.
        jax: The releases to serve, as for ``migrate --jax``.
        prefix: The name that compat is imported under, as for ``migrate --prefix``.

    Raises:
        SourceError: If it does not parse, passes the limit on size or nesting, or would be worse
            for the rewrite.
    """
    if prefix is not None:
        check_prefix(prefix, "prefix")
    bom = _BOM if source.startswith(_BOM) else ""
    text = source.removeprefix(bom)
    around = Surroundings(tidies=jax is not None or prefix is not None)
    edits, notes, _ = find_edits(text, aim_for(jax, prefix), around)
    return Rewrite(bom + apply(text, edits), notes)


def find_edits(
    text: str, aim: Aim, around: Surroundings
) -> tuple[list[Edit], list[Note], list[Note]]:
    """Return the edits, and the notes by their lines before and after them.

    The result is a fixed point, and fails on no release where the text did not.
    """
    try:
        before = after = Analysis(text, aim, around.package)
        edits, notes = more, later_notes = _plan(before, around)
        for done in range(_MOST_ROUNDS):
            if not more:
                break
            after = _reread(apply(after.source.text, more), aim, around)
            edits = edits_between(text, after.source.text) if done else edits
            more, later_notes = _plan(after, around)
        if more:
            raise SourceError("Rewriting this file does not settle. Please report this.")
        if edits:
            _refuse_any_loss(before, after, aim)
    except RecursionError:
        raise too_deep() from None
    return edits, notes, later_notes


def _reread(text: str, aim: Aim, around: Surroundings) -> Analysis:
    try:
        return Analysis(text, aim, around.package)
    except SourceError as error:
        raise SourceError(f"The rewrite would not parse. Please report this. {error}") from None


def _plan(analysis: Analysis, around: Surroundings) -> tuple[list[Edit], list[Note]]:
    try:
        from .file_plan import Plan
        from .fix_names import fix_names
        from .fix_numpy import fix_numpy
        from .fix_operators import fix_operators
        from .fix_versions import fix_versions
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(NEEDS_EXTRA, name=error.name) from error

    if not analysis.is_relevant:
        return [], []
    uses = analysis.as_meant
    plan = Plan(analysis.source, uses, around)
    fix_versions(plan, uses.flow, uses.ignored)
    fix_operators(plan, uses)
    fix_names(plan, uses)
    fix_numpy(plan, uses)
    return plan.edits(), sorted(set(plan.notes))


def _refuse_any_loss(before: Analysis, after: Analysis, aim: Aim) -> None:
    """Each function, and the import, must still work wherever `check` says that it does now."""
    faults = [each for each in checker.failures(after) if each.excludes & aim.releases]
    failed: dict[str, int] = defaultdict(int)
    for finding in checker.failures(before) if faults else ():
        # A version that is misjudged sends the whole file down the wrong branch.
        failed["" if finding.kind == "version-text" else finding.function] |= finding.excludes
    for fault in faults:
        if lost := fault.excludes & aim.releases & ~failed[""] & ~failed[fault.function]:
            raise SourceError(
                f"The rewrite would lose JAX {support.describe(lost)}: {fault.message}"
            )
