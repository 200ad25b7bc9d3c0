"""The table of moved names. It is plain data: reading it imports nothing from JAX."""

from __future__ import annotations

import functools
import importlib
import pkgutil

from ..entries import Entry


@functools.cache
def entries() -> list[Entry]:
    parts = [module.name for module in pkgutil.iter_modules(__path__)]
    modules = [importlib.import_module(f".{part}", __name__) for part in parts]
    return [single for module in modules for entry in module.ENTRIES for single in entry.expand()]


@functools.cache
def by_path() -> dict[str, Entry]:
    return {path: entry for entry in entries() for path in entry.paths}


def entry_for(path: str) -> Entry | None:
    """Return a path's own entry, or else that of the nearest ``"module.*"``."""
    table = by_path()
    if path in table:
        return table[path]
    while path and f"{path}.*" not in table:
        path = path.rpartition(".")[0]
    return table.get(f"{path}.*")


@functools.cache
def children() -> dict[str, dict[str, None]]:
    """The names that the table has directly within each module, in order."""
    found: dict[str, dict[str, None]] = {}
    for path in (path for entry in entries() for path in entry.spellings):
        while "." in path:
            path, _, name = path.rpartition(".")
            found.setdefault(path, {}).update({} if name == "*" else {name: None})
    return found
