"""Which releases some code can run on as it stands, judged from its source."""

from __future__ import annotations

import ast
import builtins
import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._names import behaviour, census, history
from .._names.behaviour.kinds import Changed, Newer
from .._names.entries import is_private
from .._names.table.old_bugs import MENDED
from .._names.version_text import numbers
from . import dropped_uses, operators, support, versions
from .aims import Aim
from .analysis import Analysis
from .flow import Flow, catcher
from .members import evident_members
from .result_signs import may_meet
from .scopes import Place
from .source import too_deep
from .support import MIRROR, describe
from .uses import Use, Uses

_UNREAD = "It is under a guard that cannot be read."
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
    function: str = ""  # The one that fails. With none, the file fails as it is imported.


class Bound(NamedTuple):
    side: str  # "lower" or "upper".
    release: str  # The last that works on that side.
    findings: list[Finding]


def check(text: str, aim: Aim | None = None, package: str = "") -> list[Finding]:
    analysis = Analysis(text, aim or Aim(), package)
    try:
        warnings = (_dropped_names, _random_streams, _changed_results)
        found = (
            [f for kind in warnings for f in kind(analysis.as_written)]
            if analysis.is_relevant
            else []
        )
        return sorted({*failures(analysis), *(f for f in found if f.line not in analysis.ignored)})
    except RecursionError:
        raise too_deep() from None


def failures(analysis: Analysis) -> list[Finding]:
    """Return the findings of the kinds that can rule a release out."""
    if not analysis.is_relevant:
        return []
    uses = analysis.as_written
    found = [
        f for kind in (_names, _members, _forms, _operators, _version_tests) for f in kind(uses)
    ]
    found += _unbound_names(uses, runs_on(found))
    return [finding for finding in found if finding.line not in analysis.ignored]


def _failure(uses: Uses, place: Place, finding: Finding) -> Finding:
    return finding._replace(function=uses.callers.function_at(place))


def _names(uses: Uses) -> Iterator[Finding]:
    wanted = uses.flow.aim.releases
    for use in [*uses.imports, *uses.expressions]:
        is_import = use.reference is None and support.is_jax(use.path)
        is_served = use.path.startswith(MIRROR) and support.stand_in(use.path.removeprefix(MIRROR))
        if is_import and is_private(use.path) and use.live & wanted and not is_served:
            yield Finding(use.line, "private", use.path, support.private_warning(use.path))
        faults = uses.faults(use)
        if not faults and (change := uses.changed_call(use)):
            message = f"Releases differ on this call. Use {_ours(uses)}.{use.path}. {change}"
            yield Finding(use.line, "call", use.path, message)
        for fault in faults:
            name, absent = fault.name, fault.absent
            if absent and not (use.is_doubtful or fault.is_seen_to):
                message = f"{support.absence(name, absent)} {_remedy(uses, use, name)}".strip()
                kind = "keyword" if "(" in name else "name"
                yield _failure(uses, use.place, Finding(use.line, kind, name, message, absent))
            elif not absent & wanted:
                if fault.warns & wanted and not absent:
                    message = f"{name} is deprecated on JAX {describe(fault.warns)}."
                    yield Finding(use.line, "deprecated", name, message)
            elif use.is_doubtful:
                message = f"{support.absence(name, absent)} The name may mean something else here."
                yield Finding(use.line, "doubtful", name, message)
            elif fault.handler is None:
                yield Finding(
                    use.line, "guarded", name, f"{support.absence(name, absent)} {_UNREAD}"
                )
            elif not uses.has_fallback(fault):
                message = f"{support.absence(name, absent)} The error is caught."
                yield Finding(use.line, "caught", name, message)


def _members(uses: Uses) -> Iterator[Finding]:
    flow = uses.flow
    for member in evident_members(flow):
        row, place = behaviour.rows().get(member.name), member.place
        absent = support.marked(row.status, ".") if row and row.kind == "member" else 0
        # The mirror may hand out an object of its own, and a missing maker is another finding.
        absent &= ~support.standing(member.maker).absent & flow.reached(place.context)
        if member.maker.startswith(MIRROR) and member.owner != "jax.Array":
            absent &= ~support.supplied(member.maker.removeprefix(MIRROR))
        if not absent or catcher(place, "AttributeError"):
            continue
        line, message = member.node.lineno, f"{member.name} is missing on JAX {describe(absent)}."
        if not flow.is_in_doubt(place.context):
            yield _failure(uses, place, Finding(line, "member", member.name, message, absent))
        elif absent & flow.aim.releases:
            yield Finding(line, "guarded", member.name, f"{message} {_UNREAD}")


def _forms(uses: Uses) -> Iterator[Finding]:
    for use in uses.expressions:
        path, place = use.path.removeprefix(MIRROR), use.place
        if not (form := _forms_by_path().get(path)) or catcher(place, "Exception"):
            continue
        call = uses.call(use.reference) if use.reference else None
        absent = support.marked(behaviour.rows()[form.name].status, ".!") & use.live
        absent &= ~support.standing(use.path).absent
        if not (absent and may_meet(form.name, uses.flow, call, place.statement)):
            continue
        message = f"{form.what} does not work on JAX {describe(absent)}."
        if not (use.is_doubtful or uses.flow.is_in_doubt(place.context)):
            yield _failure(uses, place, Finding(use.line, "form", path, message, absent))
        elif absent & uses.flow.aim.releases:
            yield Finding(use.line, "guarded", path, f"{message} {_UNREAD}")


@functools.cache
def _forms_by_path() -> dict[str, Newer]:
    return {path: form for form in behaviour.NEWER for path in form.paths.split()}


def _changed_results(uses: Uses) -> Iterator[Finding]:
    for use in uses.expressions:
        for change in _changes_by_path().get(use.path.removeprefix(MIRROR), ()):
            if (
                use.path.startswith(MIRROR)
                and MENDED.get(use.path.removeprefix(MIRROR)) == change.name
            ):
                continue
            if not _spans(uses, use, change.since):
                continue
            call = uses.call(use.reference) if use.reference else None
            if may_meet(change.name, uses.flow, call, use.place.statement):
                message = f"From JAX {change.since}, some results differ. {change.what}"
                yield Finding(use.line, "result", use.path.removeprefix(MIRROR), message)


@functools.cache
def _changes_by_path() -> dict[str, list[Changed]]:
    found = defaultdict(list)
    streams = {change.release for change in history.STREAM_CHANGES}
    for change in behaviour.CHANGED:
        for path in change.paths.split():
            if not (path.startswith("jax.random.") and change.since in streams):
                found[path].append(change)
    return found


def _spans(uses: Uses, use: Use, since: str) -> bool:
    """Whether a change may matter: not to a project that has left the old results behind."""
    live = use.live & uses.flow.aim.releases
    is_one = not live & (live - 1)  # Code that is tried on one release may come from any.
    return bool(live) and (is_one or bool(live & ~_from(since)))


@functools.cache
def _from(since: str) -> int:
    return support.bits(
        r for r in census.releases() if (numbers(r) or ()) >= (numbers(since) or ())
    )


def _ours(uses: Uses) -> str:
    return uses.flow.aim.prefix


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
        if bound and unbound & working and not flow.is_in_doubt(use.place.context):
            said.add(name)
            message = f"{name} is not defined on JAX {describe(unbound)}. Give it a fallback."
            yield _failure(uses, use.place, Finding(use.line, "name", use.bound, message, unbound))


def _remedy(uses: Uses, use: Use, name: str) -> str:
    if use.path.startswith(MIRROR) or any(f.absent for f in uses.faults(use, MIRROR)):
        return support.advice(name)
    return f"Use {_ours(uses)}.{name.partition('(')[0]}."


def _operators(uses: Uses) -> Iterator[Finding]:
    for use in [*uses.imports, *uses.expressions]:
        library, part = operators.library_of(use.path), operators.replaceable_part(use.path)
        if part and use.bound not in operators.REPLACEMENTS:
            package, last = history.last_release_of(library, part.rpartition(".")[2])
            excludes = use.live & support.after(last)
            message = (
                f"{part} of {package} runs on no JAX after {last}. "
                f"Use {_ours(uses)}.{operators.REPLACEMENTS[part].path}."
            )
            is_sure = not (use.is_doubtful or catcher(use.place, "ImportError"))
            finding = Finding(use.line, "operator", part, message, excludes if is_sure else 0)
            yield _failure(uses, use.place, finding)
        elif library and use.reference is None:
            message = f"{library} has limits of its own. Check its installed folder too."
            yield Finding(use.line, "library", library, message)


def _version_tests(uses: Uses) -> Iterator[Finding]:
    flow = uses.flow
    for node, place in flow.scopes.comparisons:
        if versions.orders_text(flow, node):
            wrong = _misjudged(flow, node) & flow.reached(place.context)
            where = f" Its answer is wrong on JAX {describe(wrong)}." if wrong else ""
            finding = Finding(node.lineno, "version-text", "", history.TEXT_ORDER + where, wrong)
            yield _failure(uses, place, finding)
    for place in flow.scopes.refusals:
        if refused := flow.refused(place):
            message = f"This refuses JAX {describe(refused)}."
            yield _failure(
                uses, place, Finding(place.statement.lineno, "refusal", "", message, refused)
            )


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
            if change.applies(function, strings) and _spans(uses, use, change.release):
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
