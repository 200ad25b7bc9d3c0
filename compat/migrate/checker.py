"""Which releases some code can run on as it stands, judged from its source."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._names import census, history
from .._names.entries import is_private
from . import dropped_uses, operators, support, versions
from .flow import Flow, catcher
from .rewriter import analyse
from .source import Source, too_deep
from .support import MIRROR, describe
from .uses import Use, Uses

_RANDOM_MODULES = ("jax.random.", "brainpy.math.random.", "brainstate.random.")


class Finding(NamedTuple):
    """``excludes`` holds the releases that it rules out. With none, it is a warning."""

    line: int
    kind: str
    name: str
    message: str
    excludes: int = 0
    file: str = ""
    cell: int | None = None


class Bound(NamedTuple):
    side: str  # "lower" or "upper".
    release: str  # The last that works on that side.
    findings: list[Finding]


def check(text: str) -> list[Finding]:
    source = Source(text)
    try:
        uses = analyse(source, as_meant=False)
        if uses is None:
            return []
        kinds = (_names, _dropped_names, _operators, _version_tests, _random_streams)
        findings = [finding for kind in kinds for finding in kind(uses)]
        return sorted({*findings, *_unbound_names(uses, runs_on(findings))})
    except RecursionError:
        raise too_deep() from None


def _names(uses: Uses) -> Iterator[Finding]:
    for use in [*uses.imports, *uses.expressions]:
        is_import = use.reference is None and support.is_jax(use.path)
        is_served = use.path.startswith(MIRROR) and support.stand_in(use.path.removeprefix(MIRROR))
        if is_import and is_private(use.path) and use.live and not is_served:
            yield Finding(use.line, "private", use.path, support.private_warning(use.path))
        faults = uses.faults(use)
        if not faults and (change := uses.changed_call(use)):
            message = f"Releases differ on this call. Use {MIRROR}{use.path}. {change}"
            yield Finding(use.line, "call", use.path, message)
        for fault in faults:
            name, absent = fault.name, fault.absent
            if not absent:
                message = f"{name} is deprecated on JAX {describe(fault.warns)}."
                yield Finding(use.line, "deprecated", name, message)
            elif use.is_doubtful:
                message = f"{support.absence(name, absent)} The name may mean something else here."
                yield Finding(use.line, "doubtful", name, message)
            elif fault.handler is None:
                message = f"{support.absence(name, absent)} {_remedy(uses, use, name)}".strip()
                yield Finding(use.line, "keyword" if "(" in name else "name", name, message, absent)
            elif not uses.has_fallback(fault):
                message = f"{support.absence(name, absent)} The error is caught."
                yield Finding(use.line, "caught", name, message)


def _dropped_names(uses: Uses) -> Iterator[Finding]:
    """These rule out no JAX, since the user chooses NumPy and SciPy apart from it."""
    for use, entry in dropped_uses.dropped_uses(uses):
        yield Finding(use.line, "numpy", entry.path, dropped_uses.describe(entry))


def _unbound_names(uses: Uses, working: int) -> Iterator[Finding]:
    """Find where a guarded import is skipped or fails, and the code uses its name regardless."""
    flow, said = uses.flow, set()
    for use in uses.expressions:
        assert use.reference
        name = use.reference.name.id
        if name in said or use.is_doubtful or not support.is_jax(use.path):
            continue
        bindings = flow.scopes.reaching(use.reference)
        has_other_source = flow.scopes.stars or hasattr(builtins, name) or not bindings
        is_unsure = any(b.place.suppressed or b.place.scope.kind == "class" for b in bindings)
        if has_other_source or is_unsure or catcher(use.place, "NameError"):
            continue
        bound = support.union(map(flow.holds, bindings))
        unbound = flow.reached(use.place.context) & ~bound
        if bound and unbound & working:
            said.add(name)
            message = f"{name} is not defined on JAX {describe(unbound)}. Give it a fallback."
            yield Finding(use.line, "name", use.bound, message, unbound)


def _remedy(uses: Uses, use: Use, name: str) -> str:
    if use.path.startswith(MIRROR) or any(f.absent for f in uses.faults(use, MIRROR)):
        return support.advice(name)
    return f"Use {MIRROR}{name.partition('(')[0]}."


def _operators(uses: Uses) -> Iterator[Finding]:
    for use in [*uses.imports, *uses.expressions]:
        library, part = operators.library_of(use.path), operators.replaceable_part(use.path)
        if part and use.bound not in operators.REPLACEMENTS:
            package, last = history.last_release_of(library, part.rpartition(".")[2])
            excludes = use.live & support.after(last)
            message = (
                f"{part} of {package} runs on no JAX after {last}. "
                f"Use {MIRROR}{operators.REPLACEMENTS[part].path}."
            )
            is_sure = not (use.is_doubtful or catcher(use.place, "ImportError"))
            yield Finding(use.line, "operator", part, message, excludes if is_sure else 0)
        elif library and use.reference is None:
            message = f"{library} has limits of its own. Check its installed folder too."
            yield Finding(use.line, "library", library, message)


def _version_tests(uses: Uses) -> Iterator[Finding]:
    flow = uses.flow
    for node, place in flow.scopes.comparisons:
        if versions.orders_text(flow, node):
            wrong = _misjudged(flow, node) & flow.reached(place.context)
            where = f" Its answer is wrong on JAX {describe(wrong)}." if wrong else ""
            yield Finding(node.lineno, "version-text", "", history.TEXT_ORDER + where, wrong)
    for place in flow.scopes.refusals:
        if refused := flow.refused(place):
            message = f"This refuses JAX {describe(refused)}."
            yield Finding(place.statement.lineno, "refusal", "", message, refused)


def _misjudged(flow: Flow, node: ast.Compare) -> int:
    written, meant = (versions.true_on(flow, node, as_meant) for as_meant in (False, True))
    return 0 if written is None or meant is None else written ^ meant


def _random_streams(uses: Uses) -> Iterator[Finding]:
    strings = set(uses.flow.scopes.strings)
    for use in [*uses.imports, *uses.expressions]:
        path = use.path.removeprefix(MIRROR)
        function = path.rpartition(".")[2]
        is_called = use.reference is not None and use.live
        if not (is_called and path.startswith(_RANDOM_MODULES)):
            continue
        for change in history.STREAM_CHANGES:
            if change.applies(function, strings):
                yield Finding(use.line, "random", change.release, change.warning)


def runs_on(findings: Sequence[Finding]) -> int:
    return support.every() & ~support.union(finding.excludes for finding in findings)


def bounds(findings: Sequence[Finding]) -> list[Bound]:
    """Return the ends of each run of releases that work, with the findings that set them.

    If none works, return the highest lower bound and the lowest upper one, which then cross.
    """
    releases, working = census.releases(), runs_on(findings)
    edges = _edges(working)
    if not working:
        each = [edge for f in findings for edge in _edges(support.every() & ~f.excludes)]
        lower, upper = ([e for e in each if e[0] == side] for side in ("lower", "upper"))
        edges = ([max(lower)] if lower else []) + ([min(upper)] if upper else [])
    found = []
    for side, index in edges:
        beyond = index - 1 if side == "lower" else index + 1
        causes = [f for f in findings if f.excludes >> beyond & 1 and not f.excludes >> index & 1]
        found.append(Bound(side, releases[index], causes))
    return found


def _edges(releases: int) -> list[tuple[str, int]]:
    has = [releases >> index & 1 for index in range(support.every().bit_length())]
    changes = (index for index in range(1, len(has)) if has[index] != has[index - 1])
    return [("lower", index) if has[index] else ("upper", index - 1) for index in changes]
