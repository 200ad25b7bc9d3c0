"""What the files around a file tell of it."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import files
from .aims import Surroundings
from .documents import Document
from .project_table import tool_table
from .support import PACKAGE

_FROM = re.compile(r"\bfrom\s+[\w.]*?(\w+)\s+import\s+(\([^)]*\)|.*)")
_ALIAS = re.compile(r"(\w+)\s+as\s+(\w+)")
_IMPORT_LINE = re.compile(r"^[ \t]*(?:from|import) .*", re.M)
_PLAIN_IMPORT = re.compile(r"^[ \t]*import ([\w.]+)[ \t]*(?:#|$)", re.M)
_LATE_MODULE = re.compile(
    r"(?<![\w.`])jax\.(?:(?:example_libraries|experimental|scipy)\.\w+"
    r"|ad_checkpoint|export|extend|ffi|flatten_util|test_util)\b"
)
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

        def leans_on(imported: str) -> bool:
            return any(module in self._unloaded for module in _LATE_MODULE.findall(imported))

        return Surroundings(
            not document.cell_starts,  # A notebook's user types on.
            files.package_of(path),
            [PACKAGE] if files.namesakes(path).in_package else [],
            document.cell_starts,
            exports,
            is_local,
            _mixes_import_forms(path),
            leans_on,
        )

    @functools.cached_property
    def _taken(self) -> set[tuple[str, str]]:
        """Each module's last name, with a name that some file may take from it."""
        stems = {path.stem for path in self._paths}
        found: set[tuple[str, str]] = set()
        for text in self._texts():
            for module, names in _FROM.findall(text):
                found.update((module, name) for name in re.findall(r"\w+|\*", names))
            aliases = {alias: name for name, alias in _ALIAS.findall(text) if name in stems}
            pairs = set(_ATTRIBUTE.findall(text))
            found.update((aliases.get(holder, holder), name) for holder, name in pairs)
        return {pair for pair in found if pair[0] in stems}

    @functools.cached_property
    def _unloaded(self) -> set[str]:
        """The submodules that `import jax` may leave out, and some file uses with no import."""
        found: set[str] = set()
        for text in self._texts():
            used = _LATE_MODULE.findall(_IMPORT_LINE.sub("", text))
            found |= set(used) - set(_LATE_MODULE.findall(" ".join(_PLAIN_IMPORT.findall(text))))
        return found

    def _texts(self) -> Iterator[str]:
        for path in self._paths:
            with contextlib.suppress(OSError):
                if path.is_file() and path.stat().st_size <= files.MAX_NOTEBOOK_BYTES:
                    yield path.read_text("utf-8", "replace")


def _mixes_import_forms(path: Path) -> bool:
    file = next(filter(os.path.isfile, (each / "pyproject.toml" for each in path.parents)), None)
    settings = [tool_table(file, tool) for tool in ("ruff", "isort")] if file else []
    return re.search(r"force.sort.within.sections': True|'google'", repr(settings)) is not None
