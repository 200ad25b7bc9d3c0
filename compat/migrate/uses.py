"""Each use of a JAX name in a file, and the releases on which it fails."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from .._names import call_forms
from .._names.entries import is_private
from . import settings, support
from .callers import Callers
from .flow import Flow, Target, catcher
from .scopes import Binding, Place, Position, Reference, last_name, start
from .support import MIRROR, Standing

_PARTIALS = ("functools.partial", "jax.tree_util.Partial", "compat.jax.tree_util.Partial")
_SETTERS = ("setattr", "delattr", "object")  # The last as in mock.patch.object.


class Use(NamedTuple):
    """An import, or an expression that starts with an imported name."""

    path: str
    place: Place
    line: int
    live: int  # The releases on which it may run.
    origin: Binding
    reference: Reference | None = None
    target: Target | None = None
    keywords: tuple[str, ...] = ()
    is_doubtful: bool = False
    is_patched: bool = False  # The code sets an attribute of the module at `path`.

    @property
    def bound(self) -> str:
        return self.target.bound if self.target else ""


class Fault(NamedTuple):
    name: str
    absent: int
    warns: int
    handler: Any  # What catches the error, if anything does.
    is_guarded: bool = False  # It stands behind a guard that we cannot follow.

    @property
    def is_seen_to(self) -> bool:
        return self.is_guarded or self.handler is not None


class Uses:
    """``ignored`` holds the lines that the user has told us to pass over."""

    def __init__(self, flow: Flow, ignored: Collection[int] = ()) -> None:
        self.flow, self.callers, self.ignored = flow, Callers(flow), ignored
        scopes = flow.scopes
        self.imports = [
            Use(flow.imported_path(b), b.place, _line(b), flow.reached(b.place.context), b)
            for b in scopes.imports
            if b.path
        ]
        # The paths that the file itself puts on JAX, and the first statement that does.
        self.assigned: dict[str, Position] = {}
        for reference in scopes.references.values():
            if support.is_jax(path := _patched_by_text(reference)):
                self.assigned[path] = (0, 0)
        self.expressions = [
            use for reference in scopes.references.values() for use in self._uses(reference)
        ]
        self.expressions.sort(key=lambda use: use.line)
        everything = [*self.imports, *self.expressions]
        self._jax_lines = {use.line for use in everything if support.is_jax(use.path)}

    def _uses(self, reference: Reference) -> Iterator[Use]:
        meaning = self.flow.meaning(reference)
        if not meaning.targets:
            return
        node, place = reference.node, reference.place
        reached, keywords = self.flow.reached(place.context), self._keywords(reference)
        for target in meaning.targets:
            path, assigned = target.path, _set_by_call(reference)
            if reference.attributes and not isinstance(node.ctx, ast.Load):
                path, _, assigned = path.rpartition(".")
            if assigned:
                own, here = f"{path}.{assigned}", start(place.statement)
                self.assigned[own] = min(self.assigned.get(own, here), here)
            yield Use(
                path,
                place,
                node.lineno,
                reached & self.flow.holds(target.binding),
                target.origin,
                reference,
                target,
                keywords,
                meaning.is_doubtful,
                is_patched=bool(assigned) and support.is_module(path),
            )

    def call(self, reference: Reference) -> Any:
        """Return the call of a reference, or the `functools.partial` of it, or None."""
        call, node = reference.parent, reference.node
        if not isinstance(call, ast.Call):
            return None
        is_partial = call.args[:1] == [node] and self.flow.path_of(call.func) in _PARTIALS
        return call if call.func is node or is_partial else None

    def _keywords(self, reference: Reference) -> tuple[str, ...]:
        call = self.call(reference)
        return tuple(keyword.arg for keyword in call.keywords if keyword.arg) if call else ()

    def option(self, use: Use) -> str:
        """Return the option of `jax.config` that a use sets or reads by name, if it does."""
        call = use.reference and "config" in use.path and self.call(use.reference)
        is_direct = use.reference and call and call.func is use.reference.node
        return settings.option_in_call(use.path.removeprefix(MIRROR), call) if is_direct else ""

    def changed_call(self, use: Use) -> str:
        """Say how the mirror evens out a call that releases take differently, if this is one."""
        if use.live != self.flow.everywhere or not (change := self.change_in(use, use.path)):
            return ""
        is_guarded = catcher(use.place, "TypeError") or self.flow.is_in_doubt(use.place.context)
        is_other = is_private(use.path) or self.is_users_own(use.path, use.place)
        return "" if is_guarded or is_other else change

    def change_in(self, use: Use, path: str) -> str:
        """As `changed_call`, whatever guards the use, were it to call this path."""
        adapted = support.supplied(path) & use.live & self.flow.aim.releases
        if not (use.reference and adapted):
            return ""
        floor = support.listed(adapted & -adapted)[0]
        if use.reference.node in getattr(use.reference.parent, "decorator_list", ()):
            return call_forms.change_in(path, 1, (), floor)
        if not (call := self.call(use.reference)):
            return ""
        is_unpacked = any(isinstance(argument, ast.Starred) for argument in call.args)
        is_unpacked |= len(use.keywords) < len(call.keywords)
        is_whole = call.func is use.reference.node and not is_unpacked
        return call_forms.change_in(path, len(call.args) if is_whole else None, use.keywords, floor)

    def has_fallback(self, fault: Fault) -> bool:
        """Whether the handler of a fault turns to some other part of JAX."""
        handler = fault.handler
        lines = range(handler.lineno, handler.end_lineno + 1) if handler else ()
        return isinstance(handler, ast.ExceptHandler) and not self._jax_lines.isdisjoint(lines)

    def is_users_own(self, path: str, place: Place | None = None) -> bool:
        """Whether the file may have set a path by the time that it reaches a place."""
        parts = (path.rsplit(".", cut)[0] for cut in range(path.count(".")))
        found = [self.assigned[part] for part in parts if part in self.assigned]
        if found and place and place.scope is self.flow.scopes.module and not place.in_loop:
            return min(found) < start(place.statement)
        return bool(found)

    def faults(self, use: Use, prefix: str = "") -> list[Fault]:
        """Return what fails or warns in a use, or would with `MIRROR` as its prefix."""
        path = prefix + use.path
        if not support.is_jax(path) or self.is_users_own(use.path, use.place):
            return []
        name = self.flow.standing(path)
        # What the name itself lacks is the fault of the line that binds it.
        bound = self.flow.standing(use.bound) if use.bound and not prefix else Standing("")
        found = [(name, bound.absent, bound.warns, _error(use))]
        for keyword in use.keywords:
            taken = support.keyword_standing(path, keyword)
            if taken.only_unset and self._is_set(use, keyword):
                taken = taken._replace(absent=taken.absent | taken.only_unset)
            found.append((taken, name.absent, 0, "TypeError"))
        if settings.is_option(option := self.option(use)):
            found.append((support.standing(f"{settings.CONFIG}.{option}"), 0, 0, "AttributeError"))
        faults = []
        for standing, excused, silenced, error in found:
            absent = standing.absent & ~excused & use.live
            warns = standing.warns & ~silenced & use.live
            if absent or warns:
                is_guarded = self.flow.is_in_doubt(use.place.context)
                is_guarded = is_guarded or self.callers.are_guarded(
                    use.place, absent | warns, error
                )
                handler = catcher(use.place, error)
                faults.append(Fault(standing.name, absent, warns, handler, is_guarded))
        return faults

    def _is_set(self, use: Use, keyword: str) -> bool:
        """Whether a call gives a keyword what is plainly neither None nor False."""
        assert use.reference
        value = next(k.value for k in self.call(use.reference).keywords if k.arg == keyword)
        reference = self.flow.scopes.references.get(value)
        if reference and not reference.attributes:
            values = [binding.value for binding in self.flow.scopes.reaching(reference)]
            return bool(values) and all(map(_is_plainly_set, values))
        return _is_plainly_set(value) or support.is_jax(self.flow.path_of(value))


def _is_plainly_set(value: Any) -> bool:
    if isinstance(value, ast.Call):
        return last_name(value.func)[:1].isupper()  # A class's name.
    return isinstance(value, ast.Constant) and bool(value.value)


def _line(binding: Binding) -> int:
    return getattr(binding.alias, "lineno", binding.place.statement.lineno)  # Python 3.10 on.


def _error(use: Use) -> str:
    if use.reference:
        return "AttributeError"
    module = getattr(use.place.statement, "module", use.path)
    is_missing = support.standing(module).absent == support.standing(use.path).absent
    return "ModuleNotFoundError" if is_missing and not module.startswith(MIRROR) else "ImportError"


def _patched_by_text(reference: Reference) -> str:
    """As in ``mock.patch("jax.jit")`` and ``monkeypatch.setattr("jax.jit", ...)``."""
    call = reference.parent
    if isinstance(call, ast.Call) and call.args and last_name(call.func) in ("patch", "setattr"):
        return str(call.args[0].value) if isinstance(call.args[0], ast.Constant) else ""
    return ""


def _set_by_call(reference: Reference) -> str:
    call = reference.parent
    if isinstance(call, ast.Call) and last_name(call.func) in _SETTERS and len(call.args) > 1:
        return str(getattr(call.args[1], "value", "*")) if call.args[0] is reference.node else ""
    return ""
