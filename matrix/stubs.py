"""The mirror's type stubs, which show editors and type checkers where each name really is."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from compat._mirror.lookup import ABSENT, own
from compat._mirror.resolve import implementation_path, original
from compat._names import census
from compat._names.entries import Adapted, Entry, Gone, is_private
from compat._names.table import by_path, children

_HEADER = "# Written by `./dev names`.\n# mypy: ignore-errors\n# ruff: noqa\n# fmt: off\n"


def stub_modules() -> set[str]:
    """The table's modules and the newest release's, less the depths of jax.experimental."""
    newest = {
        name
        for name, row in census.details().items()
        if row.kind == "module" and row.status[-1] != "."
        if not name.startswith("jax.experimental.") or name.count(".") == 2
    }
    known = {name for name, row in census.details().items() if row.kind == "module"}
    return newest | (known & set(children()))


def render_stubs() -> dict[str, str]:
    """Return each stub's text by its path within the package. Run it on the newest release."""
    modules = stub_modules()
    stubs = {}
    for module in sorted(modules):
        inner = sorted(m.rpartition(".")[2] for m in modules if m.rpartition(".")[0] == module)
        is_package = bool(inner) or "." not in module
        file = module.replace(".", "/") + ("/__init__.pyi" if is_package else ".pyi")
        # jax.config is a module on old releases, but always an object first.
        inner = [name for name in inner if _is_module_or_absent(f"{module}.{name}")]
        lines = {name: f"from . import {name} as {name}" for name in inner}
        for name in sorted(set(children().get(module, ())) - set(inner)):
            if line := _import_line(f"{module}.{name}", depth=file.count("/")):
                lines[name] = line
        stubs[file] = _HEADER + "".join(f"{line}\n" for line in _around_star(module, lines))
    return stubs


def render_second_name(package: Path) -> dict[str, str]:
    """Return the stubs that give ``jax_compat`` the types of each public module of compat's."""
    files = {file.relative_to(package).with_suffix("") for file in package.rglob("*.py*")}
    public = {
        f for f in files if not is_private(".".join(f.parts)) and "__pycache__" not in f.parts
    }
    stubs = {}
    for file in sorted(public):
        parts = file.parent.parts if file.name == "__init__" else file.parts
        is_inner = len(parts) > 1 and parts[0] not in ("brainpy", "jax", "jaxlib")
        if not (is_inner or parts[:1] in (("__main__",), ("ops",))):
            module = ".".join(["compat", *parts])
            stubs[f"{file.as_posix()}.pyi"] = f"{_HEADER}from {module} import *\n"
    stubs["__init__.pyi"] += "from compat import __version__ as __version__\n"
    return stubs


def write_stubs(package: Path) -> None:
    _replace(package, "jax*/**/*.pyi", render_stubs())
    _replace(package.with_name("jax_compat"), "**/*.pyi", render_second_name(package))


def _replace(folder: Path, pattern: str, stubs: dict[str, str]) -> None:
    for old in folder.glob(pattern):
        old.unlink()
    for file, text in stubs.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text)


def _around_star(module: str, lines: dict[str, str]) -> Iterator[str]:
    yield from lines.values()
    yield f"from {module} import *"
    if module == "jax":
        yield "__version__: str\n__version_info__: tuple[int, ...]"
    if repeated := [line for line in lines.values() if line.startswith("from . ")]:
        yield "# Again, since mypy keeps a name's first import and pyright its last."
        yield from repeated


def _is_module_or_absent(path: str) -> bool:
    try:
        found = own(path)
    except ModuleNotFoundError:
        return True
    return found is ABSENT or isinstance(found, ModuleType)


def _import_line(path: str, depth: int) -> str | None:
    entry = by_path().get(path)
    if entry is None or isinstance(entry, Gone):
        return None
    name = path.rpartition(".")[2]
    module, _, source = _home(path, entry).rpartition(".")
    is_ours = module.startswith("compat.")
    # An adapter's function makes the object, so its own type says nothing of it.
    if isinstance(entry, Adapted) if is_ours else not _is_module_or_absent(module):
        return f"from typing import Any as _Any\n{name}: _Any"
    if is_ours:
        module = "." * depth + module.removeprefix("compat")
    if source == name:
        return f"from {module} import {name} as {name}"
    return f"from {module} import {source} as _{name}\n{name} = _{name}"


def _home(path: str, entry: Entry) -> str:
    found = original(path)
    if found is ABSENT:
        return implementation_path(entry) if entry.by else entry.paths[0]
    # A private home is usually there on old releases too, and no deprecation hides its type.
    homes = [home for home in entry.paths if own(home) is found]
    return max(homes, key=lambda home: (is_private(home), census.rows().get(home, "").count("+")))
