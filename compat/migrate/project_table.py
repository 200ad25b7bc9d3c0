"""The ``[tool.jax-compat]`` table of a project."""

from __future__ import annotations

import dataclasses
import difflib
import fnmatch
import functools
import keyword
import os
from pathlib import Path
from typing import Any

from .._python.toml_files import read_toml

_KEYS = ("jax", "exclude", "prefix")


@dataclasses.dataclass(frozen=True)
class Table:
    """``exclude`` is relative to ``folder``. None stands for what is not set."""

    folder: Path
    jax: str | None = None
    exclude: tuple[str, ...] = ()
    prefix: str | None = None

    def excludes(self, path: Path) -> bool:
        """A pattern matches a file or a folder above it, by path or, with no slash, by name."""
        if not (self.exclude and path.is_relative_to(self.folder)):
            return False
        inner = path.relative_to(self.folder)
        return any(
            fnmatch.fnmatchcase(
                place.as_posix() if "/" in pattern else place.name, pattern.strip("/")
            )
            for pattern in (each.removeprefix("./") for each in self.exclude)
            for place in [inner, *inner.parents][:-1]
        )


def table_for(folder: Path) -> Table:
    """Return the nearest table at or above a folder. Raise ValueError if it is malformed."""
    for place in (folder, *folder.parents):
        file = place / "pyproject.toml"
        if os.path.isfile(file) and (found := tool_table(file, "jax-compat")) is not None:
            return _checked(file, found)
    return Table(folder)


def tool_table(file: Path, tool: str) -> Any:
    return _tools(file, file.stat().st_mtime_ns).get(tool)


@functools.lru_cache(64)
def _tools(file: Path, time: int) -> dict[str, Any]:
    try:
        tools = read_toml(file).get("tool")
    except ValueError:
        # Another tool's broken file, as in a template or a test's data, is not ours to refuse.
        if os.access(file, os.R_OK) and b"jax-compat" in file.read_bytes():
            raise
        return {}
    return tools if isinstance(tools, dict) else {}


def _checked(file: Path, found: Any) -> Table:
    where = f"[tool.jax-compat] in {file}"
    if not isinstance(found, dict):
        raise ValueError(f"{where} must be a table.")
    for key, value in found.items():
        if key not in _KEYS:
            [near] = difflib.get_close_matches(key, _KEYS, 1, 0)
            raise ValueError(f"{where} has no setting {key!r}. Is {near} meant?")
        is_texts = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if not (is_texts if key == "exclude" else isinstance(value, str)):
            kind = "a list of strings" if key == "exclude" else "a string"
            raise ValueError(f"{where}: {key} must be {kind}, not {value!r}.")
    if "prefix" in found:
        check_prefix(found["prefix"], f"{where}: prefix")
    return Table(
        file.parent, found.get("jax"), tuple(found.get("exclude", ())), found.get("prefix")
    )


def check_prefix(prefix: str, label: str) -> None:
    parts = prefix.split(".")
    is_name = all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)
    if not is_name or parts[0] in ("jax", "jaxlib"):
        raise ValueError(f"{label} must be compat's import name, as mylib._compat, not {prefix!r}.")
