"""Going through the files that a command is given. One that fails stops no other."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .._dispatch import survey
from .._names import releases
from .._names.version_text import numbers
from ..migrate import files
from ..migrate.aims import Aim, aim_for
from ..migrate.discovery import Search
from ..migrate.documents import Document
from ..migrate.project_table import Table, check_prefix, table_for
from ..migrate.source import SourceError
from .output import UsageError, printable, say, where

_LARGE_TREE = 200


class Message(NamedTuple):
    file: str
    line: int
    cell: int | None
    message: str

    def __str__(self) -> str:
        return f"{where(self.file, self.line, self.cell)}: {printable(self.message)}"


class Reading:
    """The files that a command is given, each with the settings of its project."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._tables: dict[Path, Table] = {}
        self._aims: dict[tuple[str | None, str | None], Aim] = {}
        for path in options.paths:
            if not os.path.exists(path):
                raise UsageError(f"{path} does not exist.")
        if options.prefix is not None:
            with _as_usage_error():
                check_prefix(options.prefix, "--prefix")
        search = Search(options.paths)
        self.failures = [Message(str(path), 0, None, cause) for path, cause in search.unreadable]
        if not (search.files or self.failures):
            raise UsageError("There is no .py file or notebook there that git does not ignore.")
        if search.skipped_rules:
            say("Ignored files are read too. To skip them: pip install pathspec", sys.stderr)
        self.found = search.files
        self.aims = {path: self._aim(path) for path in self.found if not self._is_excluded(path)}

    def each(self, visit: Callable[[Path, Document, Aim], None]) -> None:
        for done, (path, aim) in enumerate(self.aims.items(), 1):
            document = None
            try:
                document = files.read(path)
                visit(path, document, aim)
            except SourceError as error:
                line, cell = document.locate(error.line) if document else (error.line, error.cell)
                self.failures.append(Message(str(path), line, cell, str(error)))
            _show_progress(done, len(self.aims))
        for version in dict.fromkeys(v for aim in self._aims.values() for v in aim.unknown):
            nearest = " and ".join(releases.around(numbers(version) or ()))
            say(f"compat does not know JAX {version}, and judged by {nearest}.", sys.stderr)

    def _table(self, path: Path) -> Table:
        folder = Path(os.path.abspath(path)).parent
        if folder not in self._tables:
            with _as_usage_error():
                self._tables[folder] = table_for(folder)
        return self._tables[folder]

    def _is_excluded(self, path: Path) -> bool:
        given = self._options.exclude
        table = self._table(path) if given is None else Table(Path.cwd(), exclude=tuple(given))
        whole = Path(os.path.abspath(path))
        if given and not whole.is_relative_to(table.folder):
            tops = (Path(os.path.abspath(each)) for each in self._options.paths)
            top = next(each for each in tops if whole.is_relative_to(each))
            table = Table(top if top != whole else top.parent, exclude=table.exclude)
        return table.excludes(whole)

    def _aim(self, path: Path) -> Aim:
        table, options = self._table(path), self._options
        key = (table.jax if options.jax is None else options.jax, options.prefix or table.prefix)
        if key not in self._aims:
            label = (
                "--jax" if options.jax is not None else f"jax in {table.folder / 'pyproject.toml'}"
            )
            with _as_usage_error(f"{label}: "):
                self._aims[key] = aim_for(
                    *key, (survey.installed_release(), survey.installed_jaxlib())
                )
        return self._aims[key]


@contextlib.contextmanager
def _as_usage_error(label: str = "") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UsageError(f"{label}{error}") from None


def _show_progress(done: int, total: int) -> None:
    text = f"Read {done:,} of {total:,} files"
    if sys.stderr.isatty():
        sys.stderr.write(f"\r{text if done < total else ' ' * len(text)}\r")
        sys.stderr.flush()
    elif total >= _LARGE_TREE and done * 10 // total > (done - 1) * 10 // total:
        say(text, sys.stderr)
