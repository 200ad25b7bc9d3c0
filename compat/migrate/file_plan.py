"""The changes to one file, gathered from each kind of rewrite."""

from __future__ import annotations

import ast
import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from . import imports
from .flow import Flow
from .scopes import Binding, Place, Position, Reference, Scope, start
from .source import Edit, Note, Source
from .support import PACKAGE


class Plan:
    """``reserved`` holds names that the file must not bind, beyond those that it uses.

    ``cell_starts`` holds the first line of each cell of a notebook, in order.
    """

    def __init__(
        self, source: Source, flow: Flow, reserved: Iterable[str], cell_starts: Sequence[int]
    ) -> None:
        self._cell_starts = cell_starts
        self.source, self.scopes = source, flow.scopes
        self.notes: list[Note] = []
        self._reserved = set(reserved)
        self._edits: list[Edit] = []
        self._redirects: list[tuple[Any, str, Binding]] = []
        self._changes: dict[ast.stmt, imports.Change] = {}
        self._first_uses: dict[Binding, Position] = {}  # Of each import that we stand in for.

    def note(self, line: int, message: str) -> None:
        self.notes.append(Note(line, message))

    def replace(self, node: Any, text: str) -> None:
        self._edits.append(Edit(*self.source.span(node), text))

    def splice(self, begin: int, end: int, text: str) -> None:
        self._edits.append(Edit(begin, end, text))

    def import_after(self, origin: Binding, module: str) -> None:
        self._change(origin.place).added.append(f"import {module}")

    def can_replace(self, reference: Reference, node: Any) -> bool:
        text = self.source.segment(node) if node.end_lineno <= len(self.source.lines) else ""
        if not reference.place.in_fstring:
            return "#" not in text
        # f"{name=}" prints its own source. Before Python 3.12, positions in f-strings may be off.
        return text == ast.unparse(node) and text not in reference.place.echo

    def redirect(self, node: Any, path: str, origins: list[Binding]) -> None:
        """Replace an expression that comes from these imports with a path in our package."""
        self._redirects.append((node, path, origins[0]))
        for origin in origins:
            self._first_uses[origin] = min(self._first_uses.get(origin, start(node)), start(node))

    def reimport(self, binding: Binding, path: str) -> None:
        """Make an import load another path under the same name, or with "" drop it."""
        self._change(binding.place).paths[binding.alias] = path

    def edits(self) -> list[Edit]:
        names = self._import_package() if self._redirects else {}
        for node, path, origin in self._redirects:
            self.replace(node, f"{names[origin]}.{path}")
        return [*self._edits, *imports.edits(self.source, list(self._changes.values()))]

    def _change(self, place: Place) -> imports.Change:
        return self._changes.setdefault(place.statement, imports.Change(place, {}, []))

    def _is_top_level(self, place: Place) -> bool:
        return place.scope is self.scopes.module and not place.is_nested

    def _free_names(self, ours: list[Binding]) -> Iterator[str]:
        """Many libraries have a ``compat`` of their own."""
        read = {reference.name.id for reference in self.scopes.references.values()}
        taken = self._reserved | read - {binding.name for binding in ours}
        taken |= {binding.name for binding in set(self.scopes.bindings).difference(ours)}
        numbered = (f"jax_compat{number}" for number in itertools.count(2))
        return (n for n in itertools.chain([PACKAGE, "jax_compat"], numbered) if n not in taken)

    def _import_package(self) -> dict[Binding, str]:
        """Import our package beside each import that it stands in for, and return its names.

        No earlier: it imports JAX, and the code may set JAX's environment variables first.
        """
        module = self.scopes.module
        ours = [b for b in self.scopes.imports if b.path == PACKAGE and b.place.scope is module]
        free = self._free_names(ours)
        # A function that bound an outer scope's name anew would hide it from its earlier lines.
        by_depth = [next(free)]
        ours = [binding for binding in ours if binding.name == by_depth[0]]
        top = min((b.position for b in ours if self._is_top_level(b.place)), default=None)
        served = {id(binding.place.block): binding.position for binding in reversed(ours)}
        binders = {binding.place.scope for binding in ours}

        names = {}
        for origin in sorted(self._first_uses, key=lambda b: (len(_outer(b)), b.position)):
            place, first_use = origin.place, max(self._first_uses[origin], origin.position)
            if top and top <= first_use:
                names[origin] = by_depth[0]
                continue
            depth = len(binders.intersection(_outer(origin)))
            by_depth += itertools.islice(free, max(depth + 1 - len(by_depth), 0))
            name = names[origin] = by_depth[depth]
            if id(place.block) in served and served[id(place.block)] <= first_use:
                continue
            if self._is_top_level(place):
                top = origin.position
                if self._change(place).paths.get(origin.alias) != "":
                    place = _last_import_of_run(place, self._cell_starts)
            served[id(place.block)] = origin.position
            binders.add(place.scope)
            alias = f" as {name}" if name != PACKAGE else ""
            self._change(place).added.append(f"import {PACKAGE}{alias}")
        return names


def _outer(binding: Binding) -> list[Scope]:
    scopes = [binding.place.scope]
    while scopes[-1].parent:
        scopes.append(scopes[-1].parent)
    return scopes[1:]


def _last_import_of_run(place: Place, cell_starts: Sequence[int]) -> Place:
    """The run ends with its cell, since the user may never run the next."""
    cell = bisect.bisect_right(cell_starts, place.statement.lineno)

    def is_in_run(statement: ast.stmt) -> bool:
        is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
        return is_import and bisect.bisect_right(cell_starts, statement.lineno) == cell

    following = place.block[place.block.index(place.statement) :]
    *_, last = itertools.takewhile(is_in_run, following)
    return place._replace(statement=last)
