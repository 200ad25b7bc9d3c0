"""The changes to one file, gathered from each kind of rewrite."""

from __future__ import annotations

import ast
import bisect
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from .._names.respellings import LOADED_WITH_JAX
from . import imports, unused_imports
from .aims import SECOND_NAME, Surroundings
from .import_order import ImportOrder
from .scopes import Binding, Place, Position, Reference, Scope, start
from .source import Edit, Note, Source
from .support import PACKAGE, is_module
from .uses import Use, Uses


class Plan:
    def __init__(self, source: Source, uses: Uses, around: Surroundings) -> None:
        self.source, self.scopes = source, uses.flow.scopes
        self._around, self._prefix, self._ignored = around, uses.flow.aim.prefix, uses.ignored
        self._flow = uses.flow
        own_root = self._prefix.partition(".")[0] if "." in self._prefix else ""
        self._order = ImportOrder(source, around, own_root)
        self.notes: list[Note] = []
        self._replaced: set[ast.AST] = set()  # The names that the new text no longer reads.
        self._needed: set[str] = set()  # Those that it reads anew.
        self._loaded: dict[str, list[Binding]] = {}  # The imports after which we import a module.
        self._edits: list[Edit] = []
        self._redirects: list[tuple[Any, str, Binding]] = []
        self._changes: dict[ast.stmt, imports.Change] = {}
        self._first_uses: dict[Binding, Position] = {}  # Of each import that we stand in for.

    def note(self, line: int, message: str) -> None:
        if line not in self._ignored:
            self.notes.append(Note(line, message))

    def is_ignored(self, binding: Binding) -> bool:
        statement = binding.place.statement
        lines = (statement.lineno, getattr(binding.alias, "lineno", statement.lineno))
        return any(line in self._ignored for line in lines)

    def replace(self, node: Any, text: str) -> None:
        self._edits.append(Edit(*self.source.span(node), text))
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        self._replaced.add(root)
        self._needed.update(re.findall(r"(?<![\w.])[^\W\d]\w*", text))

    def splice(self, begin: int, end: int, text: str) -> None:
        self._edits.append(Edit(begin, end, text))

    def import_after(self, origin: Binding, module: str) -> None:
        self._change(origin.place).added.append(f"import {module}")

    def can_replace(self, reference: Reference, node: Any) -> bool:
        if reference.node.lineno in self._ignored:
            return False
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
        if self.is_ignored(binding):
            return
        if path.startswith(f"{PACKAGE}."):
            path = self._prefix + path.removeprefix(PACKAGE)
        self._change(binding.place).paths[binding.alias] = path

    def respell(self, use: Use, node: Any, path: str, moved: Collection[Binding]) -> bool:
        """Replace an expression with another path of JAX's, if the file can spell it."""
        assert use.reference
        module, origin, name = path.rpartition(".")[0], use.origin, use.reference.name
        if not (is_module(module) and self.can_replace(use.reference, node)):
            return False
        sure = [b for b in self._sure_imports if b.position <= start(name) and b not in moved]
        heads = {b.path: b.name for b in sure} | {use.bound: name.id}
        head = max((h for h in heads if f"{module}.".startswith(f"{h}.")), key=len, default="")
        if self._is_dropped(origin) and head == use.bound != "jax":
            return False
        loaded = [self._flow.imported_path(b) for b in sure if not self._is_dropped(b)]
        is_loaded = module in LOADED_WITH_JAX or any(
            f"{p}.".startswith(f"{module}.") for p in loaded
        )
        if not (head and is_loaded):
            is_top = self._is_top_level(origin.place) and self._is_free_for_jax
            if not (is_top or origin.name == origin.path == "jax"):
                return False
            self._load("jax" if module in LOADED_WITH_JAX else module, origin)
        self.replace(node, heads[head] + path.removeprefix(head) if head else path)
        return True

    def _is_dropped(self, binding: Binding) -> bool:
        change = self._changes.get(binding.place.statement)
        return change is not None and binding.alias in change.paths

    def _load(self, module: str, origin: Binding) -> None:
        earlier = self._loaded.setdefault(module, [])
        is_served = any(
            self._is_top_level(b.place) and b.position <= origin.position for b in earlier
        )
        if not is_served and origin not in earlier:
            earlier.append(origin)
            self.import_after(origin, module)

    @functools.cached_property
    def _sure_imports(self) -> list[Binding]:
        """The imports of JAX that always run, under names that mean nothing else in the file."""
        paths = defaultdict(set)
        for binding in self.scopes.bindings:
            paths[binding.name].add(binding.path)
        ours = (
            b for b in self.scopes.imports if b.path.partition(".")[0] == "jax" and b.name != "*"
        )
        return [b for b in ours if self._is_top_level(b.place) and len(paths[b.name]) == 1]

    @functools.cached_property
    def _is_free_for_jax(self) -> bool:
        named = [binding for binding in self.scopes.bindings if binding.name == "jax"]
        return all(b.path == "jax" and b.place.scope is self.scopes.module for b in named)

    def edits(self) -> list[Edit]:
        names = self._import_package() if self._redirects else {}
        for node, path, origin in self._redirects:
            self.replace(node, f"{names[origin]}.{path}")
        if self._replaced and self._around.tidies:
            self._drop_unused_imports()
        changes = list(self._changes.values())
        return [*self._edits, *imports.edits(self.source, changes, self._order)]

    def _drop_unused_imports(self) -> None:
        for binding in unused_imports.newly_unused(self.scopes, self._replaced, self._needed):
            change = self._changes.get(binding.place.statement)
            if self.is_ignored(binding) or (change and change.paths.get(binding.alias) == ""):
                continue
            if unused_imports.may_go(self.source, self.scopes, binding, self._around):
                self.reimport(binding, "")
            else:
                self._change(binding.place).kept_for_others.append(binding.alias)

    def _change(self, place: Place) -> imports.Change:
        return self._changes.setdefault(place.statement, imports.Change(place, {}, [], []))

    def _is_top_level(self, place: Place) -> bool:
        return place.scope is self.scopes.module and not place.is_nested

    def _free_names(self, ours: list[Binding]) -> Iterator[str]:
        """Many libraries have a ``compat`` of their own."""
        read = {reference.name.id for reference in self.scopes.references.values()}
        taken = set(self._around.reserved) | read - {binding.name for binding in ours}
        taken |= {binding.name for binding in set(self.scopes.bindings).difference(ours)}
        first = [] if self._prefix == SECOND_NAME else [PACKAGE]
        numbered = (f"{SECOND_NAME}{number}" for number in itertools.count(2))
        names = itertools.chain([b.name for b in ours], first, [SECOND_NAME], numbered)
        return (name for name in names if not (name in taken or taken.add(name)))  # type: ignore[func-returns-value]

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
                is_dropped = self._change(place).paths.get(origin.alias) == ""
                if not (is_dropped or self._order.spot(place, _import_of(self._prefix, name))):
                    place = _last_of_run(place, self._around.cell_starts)
            served[id(place.block)] = origin.position
            binders.add(place.scope)
            self._change(place).added.append(_import_of(self._prefix, name))
        return names


def _outer(binding: Binding) -> list[Scope]:
    scopes = [binding.place.scope]
    while scopes[-1].parent:
        scopes.append(scopes[-1].parent)
    return scopes[1:]


def _last_of_run(place: Place, cell_starts: Sequence[int]) -> Place:
    """The run ends with its cell, since the user may never run the next."""
    cell = bisect.bisect_right(cell_starts, place.statement.lineno)

    def is_in_run(statement: ast.stmt) -> bool:
        is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
        return is_import and bisect.bisect_right(cell_starts, statement.lineno) == cell

    following = place.block[place.block.index(place.statement) :]
    *_, last = itertools.takewhile(is_in_run, following)
    return place._replace(statement=last)


def _import_of(prefix: str, name: str) -> str:
    parent, _, last = prefix.rpartition(".")
    if last != name:
        return f"import {prefix} as {name}"
    return f"from {parent} import {name}" if parent else f"import {name}"
