"""When a file's functions run, as far as the file itself tells."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict

from . import support
from .flow import Flow, catcher, names_caught
from .scopes import Place, Reference, Scope, last_name


class Callers:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def function_at(self, place: Place) -> str:
        """Name the function that fails if a line here does, or none if the import does."""
        scope = _function_around(place.scope)
        if scope is None or scope in self._run_at_import:
            return "__main__" if _is_under_main(place) else ""
        names = []
        while scope:
            names += [getattr(scope.node, "name", "<lambda>")] if scope.node else []
            scope = scope.parent
        return ".".join(reversed(names))

    def are_guarded(self, place: Place, failing: int, error: str) -> bool:
        """Whether the file calls the function around a line only behind guards."""
        scope = _function_around(place.scope)
        if scope and isinstance(scope.node, ast.Lambda):
            return isinstance(scope.node.body, ast.Attribute)  # It only fetches, as a probe does.
        references = self._references.get(scope, []) if scope else []
        if not (scope and references) or scope.node.decorator_list:
            return False
        if any(_is_probe(reference, error) for reference in references):
            return True
        is_private = scope.node.name.startswith("_") or scope.parent is not self._flow.scopes.module
        contexts = [reference.place.context for reference in references]
        sure = (self._flow.reached(each) for each in contexts if not self._flow.is_in_doubt(each))
        return is_private and not support.union(sure) & failing

    @functools.cached_property
    def _references(self) -> dict[Scope, list[Reference]]:
        scopes = self._flow.scopes
        names = {
            each.name for each in scopes.bindings if each.body and each.body.kind == "function"
        }
        found = defaultdict(list)
        for reference in scopes.references.values():
            for binding in scopes.reaching(reference) if reference.name.id in names else ():
                if binding.body and binding.body.kind == "function":
                    found[binding.body].append(reference)
        return found

    @functools.cached_property
    def _run_at_import(self) -> set[Scope | None]:
        calls = defaultdict(set)
        for scope, references in self._references.items():
            for reference in filter(_is_run, references):
                if reference.place.context is None:
                    calls[_function_around(reference.place.scope)].add(scope)
        found: set[Scope | None] = {None}
        pending = list(found)
        while pending:
            new = calls[pending.pop()] - found
            found |= new
            pending += new
        return found


def _function_around(scope: Scope | None) -> Scope | None:
    while scope and scope.kind != "function":
        scope = scope.parent
    return scope


def _is_run(reference: Reference) -> bool:
    parent, name = reference.parent, reference.name
    return getattr(parent, "func", None) is name or name in getattr(parent, "decorator_list", ())


def _is_probe(reference: Reference, error: str) -> bool:
    """Whether a call stands in a ``try`` for this very error."""
    handler = catcher(reference.place, error) if _is_run(reference) else None
    caught = (
        names_caught(handler) if isinstance(handler, ast.ExceptHandler) else {last_name(handler)}
    )
    return not caught.isdisjoint({error, "ImportError"} if "Module" in error else {error})


def _is_under_main(place: Place) -> bool:
    context = place.context
    while context and not (context.kind == "if" and "'__main__'" in ast.unparse(context.node)):
        context = context.parent
    return context is not None
