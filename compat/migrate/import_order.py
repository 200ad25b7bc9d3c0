"""Where a new import belongs among imports that are sorted."""

from __future__ import annotations

import ast
import bisect
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from .aims import Surroundings
from .scopes import Place
from .source import Source, line_end

_Key = Callable[[Any], tuple[Any, ...]]


class Spot(NamedTuple):
    line: int  # The one that the import goes before.
    key: tuple[Any, ...]  # Orders the imports that share a spot.
    starts_section: bool = False


def _module(statement: Any) -> str:
    if isinstance(statement, ast.Import):
        return statement.names[0].name
    return "~" * bool(statement.level) + (statement.module or "")  # Relative ones come last.


def _plain_first(statement: Any) -> tuple[Any, ...]:
    return isinstance(statement, ast.ImportFrom), _module(statement).lower()


def _by_module(statement: Any) -> tuple[Any, ...]:
    return _plain_first(statement)[::-1]


class ImportOrder:
    """``own_root`` is the user's package, if we are vendored in it."""

    def __init__(self, source: Source, around: Surroundings, own_root: str) -> None:
        self._source, self._around, self._own_root = source, around, own_root
        self._runs: dict[ast.stmt, list[list[ast.stmt]]] = {}

    def sections(self, place: Place) -> list[list[ast.stmt]]:
        """Return the run of imports around a statement, split at its blank lines."""
        if place.statement not in self._runs:
            for is_run, statements in itertools.groupby(place.block, self._cell_of_import):
                run = self._split(list(statements)) if is_run else []
                self._runs.update((each, run) for section in run for each in section)
        return self._runs.setdefault(place.statement, [])

    def spot(self, place: Place, text: str) -> Spot | None:
        """Return None unless the imports around a place are sorted, and the move is safe."""
        run, new = self.sections(place), ast.parse(text).body[0]
        if not (run and self._around.tidies):
            return None
        home = next(section for section in run if place.statement in section)
        if self._own_root and _module(new).partition(".")[0] == self._own_root:
            own = [s for s in run if any(_module(e).partition(".")[0] == self._own_root for e in s)]
            if not own:
                last = [s for s in run if not _module(s[0]).startswith("~")][-1][-1]
                return self._checked(Spot(self._after(last), _plain_first(new), True))
            home = own[-1]
        key = self._key_of(home, run)
        if key is None:
            return None
        later = [each for each in home if key(each) > key(new)]
        line = self._before(later[0], run) if later else self._after(home[-1])
        everything = (each for section in run for each in section)
        passed = [each for each in everything if line <= each.lineno < place.statement.lineno]
        # Such a module may set JAX's environment variables, and we import JAX.
        if any(self._around.is_local(_module(each).partition(".")[0]) for each in passed):
            return None
        return self._checked(Spot(line, key(new)))

    def _checked(self, spot: Spot) -> Spot | None:
        return spot if spot.line == 1 or line_end(self._source.lines[spot.line - 2]) else None

    def _key_of(self, section: list[ast.stmt], run: list[list[ast.stmt]]) -> _Key | None:
        def is_sorted(statements: list[ast.stmt], key: _Key) -> bool:
            return statements == sorted(statements, key=key)

        keys = [_plain_first, _by_module][:: -1 if self._around.mixes_import_forms else 1]
        keys.sort(key=lambda key: not all(is_sorted(each, key) for each in run))
        return next((key for key in keys if is_sorted(section, key)), None)

    def _cell_of_import(self, statement: Any) -> int:
        """Return 0 for any statement but an import with its lines to itself."""
        if not isinstance(statement, (ast.Import, ast.ImportFrom)) or not is_alone(
            self._source, statement
        ):
            return 0
        return 1 + bisect.bisect_right(self._around.cell_starts, statement.lineno)

    def _split(self, run: list[ast.stmt]) -> list[list[ast.stmt]]:
        sections = [run[:1]]
        for before, statement in zip(run, run[1:]):
            between = self._source.lines[before.end_lineno : statement.lineno - 1]
            if any(not line.strip() for line in between):
                sections.append([])
            sections[-1].append(statement)
        return sections

    def _after(self, statement: Any) -> int:
        return statement.end_lineno + 1

    def _before(self, statement: ast.stmt, run: list[list[ast.stmt]]) -> int:
        """A comment above an import belongs to it, unless it heads them all."""
        line = statement.lineno
        while statement is not run[0][0] and self._source.lines[line - 2].lstrip().startswith("#"):
            line -= 1
        return line


def is_alone(source: Source, statement: Any) -> bool:
    start, end = source.span(statement)
    before = source.text[source.starts[statement.lineno - 1] : start]
    after = source.text[end : source.starts[statement.end_lineno]].strip()
    above = source.lines[statement.lineno - 2] if statement.lineno > 1 else ""
    return not (before.strip() or after[:1].strip("#") or above.rstrip().endswith("\\"))
