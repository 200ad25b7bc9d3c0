"""Finding the modules and notebooks under some paths, as git would."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .files import is_this_package

_SUFFIXES = (".py", ".ipynb")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

_Rules = list[tuple[Path, Any]]  # Each folder that has ignore rules, outermost first.


class Search:
    """A path that is named is always read. Within a folder, what git ignores is skipped."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.unreadable: list[tuple[Path, str]] = []
        self.skipped_rules = False  # There is a .gitignore, and no pathspec to read it with.
        self._found: dict[str, Path] = {}
        for path in paths:
            if path.is_dir():
                self._walk(path)
            else:
                self._found.setdefault(os.path.realpath(path), path)
        self.files = list(self._found.values())

    def _walk(self, top: Path) -> None:
        stack = [(top, top.resolve(), self._inherited(top.resolve()))]
        while stack:
            folder, real, rules = stack.pop()
            rules = rules + self._read_rules(real, real / ".gitignore")
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self.unreadable.append((folder, f"The folder cannot be read: {error.strerror}."))
                continue
            inner = []
            for entry in entries:
                here = real / entry.name
                if entry.is_dir(follow_symlinks=False):
                    if not (_is_foreign(here) or _is_ignored(here, "/", rules)):
                        inner.append((folder / entry.name, here, rules))
                elif _is_source(entry) and not _is_ignored(here, "", rules):
                    self._found.setdefault(str(here), folder / entry.name)
            stack += reversed(inner)

    def _inherited(self, folder: Path) -> _Rules:
        chain = [folder, *folder.parents]
        root = next((place for place in chain if os.path.exists(place / ".git")), None)
        if root is None:
            return []
        rules = self._read_rules(root, root / ".git" / "info" / "exclude")
        for parent in reversed(chain[1 : chain.index(root) + 1]):
            rules += self._read_rules(parent, parent / ".gitignore")
        return [] if folder != root and _is_ignored(folder, "/", rules) else rules

    def _read_rules(self, folder: Path, file: Path) -> _Rules:
        try:
            lines = file.read_text("utf-8-sig", "surrogateescape").splitlines()
            from pathspec import GitIgnoreSpec
        except OSError:
            return []
        except ImportError:
            self.skipped_rules = True
            return []
        patterns: list[Any] = []
        for line in lines:
            with contextlib.suppress(ValueError):  # git skips a malformed pattern too.
                patterns += GitIgnoreSpec.from_lines([line]).patterns
        return [(folder, GitIgnoreSpec(patterns))]


def _is_source(entry: os.DirEntry[str]) -> bool:
    is_plain = entry.is_file(follow_symlinks=False) and not entry.name.startswith(".")
    return is_plain and entry.name.lower().endswith(_SUFFIXES)


def _is_foreign(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in _ENVIRONMENT_MARKS)
    return folder.name.startswith(".") or is_environment or is_this_package(folder)


def _is_ignored(path: Path, ending: str, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return bool(verdict)
    return False
