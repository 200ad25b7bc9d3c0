"""What the files around a file tell of it."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from . import files
from .aims import Surroundings
from .documents import Document
from .project_table import tool_table
from .support import PACKAGE

_FROM = re.compile(r"\bfrom\s+[\w.]*?(\w+)\s+import\s+(\([^)]*\)|.*)")
_ALIAS = re.compile(r"(\w+)\s+as\s+(\w+)")
_ATTRIBUTE = re.compile(r"(?<!\w)(?=(\w+)\.(\w+))")


class Neighbours:
    """``paths`` are all the files that a command was given."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    def around(self, path: Path, document: Document) -> Surroundings:
        path = path.resolve()
        folders = [path.parent, *files.packages_around(path)]
        folders += [folders[-1].parent, Path.cwd()]

        def exports(name: str) -> bool:
            taken = self._taken
            return (
                path.stem == "__init__" or (path.stem, name) in taken or (path.stem, "*") in taken
            )

        def is_local(name: str) -> bool:
            places = (folder / each for folder in folders for each in (name, f"{name}.py"))
            return not name.isidentifier() or any(map(os.path.exists, places))

        return Surroundings(
            not document.cell_starts,  # A notebook's user types on.
            files.package_of(path),
            [PACKAGE] if files.namesakes(path).in_package else [],
            document.cell_starts,
            exports,
            is_local,
            _mixes_import_forms(path),
        )

    @functools.cached_property
    def _taken(self) -> set[tuple[str, str]]:
        """Each module's last name, with a name that some file may take from it."""
        stems = {path.stem for path in self._paths}
        found: set[tuple[str, str]] = set()
        for path in self._paths:
            try:
                is_small = path.is_file() and path.stat().st_size <= files.MAX_NOTEBOOK_BYTES
                text = path.read_text("utf-8", "replace") if is_small else ""
            except OSError:
                continue
            for module, names in _FROM.findall(text):
                found.update((module, name) for name in re.findall(r"\w+|\*", names))
            aliases = {alias: name for name, alias in _ALIAS.findall(text) if name in stems}
            pairs = set(_ATTRIBUTE.findall(text))
            found.update((aliases.get(holder, holder), name) for holder, name in pairs)
        return {pair for pair in found if pair[0] in stems}


def _mixes_import_forms(path: Path) -> bool:
    file = next(filter(os.path.isfile, (each / "pyproject.toml" for each in path.parents)), None)
    settings = [tool_table(file, tool) for tool in ("ruff", "isort")] if file else []
    return re.search(r"force.sort.within.sections': True|'google'", repr(settings)) is not None
