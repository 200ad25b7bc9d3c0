"""The `vendor` command."""

from __future__ import annotations

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from .._exports import __version__
from ..migrate import files
from ..migrate.project_table import check_prefix
from .output import Exit, UsageError, count, printable, say

_PACKAGE = Path(__file__).resolve().parent.parent
_TOOLS = ("__main__.py", "cli", "matrix", "migrate", "_names/ranges.py", "_python/toml_files.py")
_LIST = "VENDORED.txt"
_HEADING = "# Written by `jax-compat vendor`, which replaces these files. Edits to them are lost."


def execute(options: argparse.Namespace) -> int:
    folder = options.folder.resolve()
    try:
        check_prefix(folder.name, "The folder's name")
        if folder.is_relative_to(_PACKAGE):
            raise ValueError(f"{folder} is the copy that is running. Name a folder of your own.")
        _refuse_to_lose_files(folder)
        contents = _contents()
        _replace(folder, contents)
    except (ValueError, OSError) as error:
        raise UsageError(str(error)) from None
    wrote = f"Wrote compat {__version__} to {printable(options.folder)}"
    prefix = files.package_of(folder / "__init__.py")
    say(f"{wrote}: {count(len(contents), 'file')}.")
    say("It needs only JAX, and numba if you have CPU kernels. To use it, put in pyproject.toml:")
    say(f'\n[tool.jax-compat]\nprefix = "{printable(prefix)}"')
    return Exit.FINE


def _contents() -> dict[str, bytes]:
    found = {}
    for file in sorted(_PACKAGE.rglob("*")):
        name = file.relative_to(_PACKAGE).as_posix()
        is_tool = any(f"{name}/".startswith(f"{tool}/") for tool in _TOOLS)
        if file.is_file() and file.suffix in (".py", ".pyi", ".tsv", ".typed") and not is_tool:
            found[name] = file.read_bytes()
    # As a module, since a build backend leaves data files out unless it is told of them.
    data = {
        n.removeprefix("_names/"): found.pop(n).decode() for n in list(found) if n[-4:] == ".tsv"
    }
    found["_names/data_files.py"] = _data_module(data).encode()
    found["LICENSE"] = _licence()
    # The user's linters have no business in here.
    found["ruff.toml"] = b'exclude = ["*"]\n'
    found[_LIST] = "".join(f"{line}\n" for line in [_HEADING, *sorted(found)]).encode()
    return found


def _data_module(data: dict[str, str]) -> str:
    lines = ['"""The census and the releases."""', "", "_TEXTS = {"]
    for name, text in data.items():
        rows = (f"        {row!r}" for row in text.splitlines(keepends=True))
        lines += [f"    {name!r}: (", *rows, "    ),"]
    lines += ["}", "", "", "def read_text(name: str) -> str:", "    return _TEXTS[name]", ""]
    return "\n".join(lines)


def _licence() -> bytes:
    beside = _PACKAGE.parent  # Either site-packages or a checkout.
    installed = beside.glob("jax_compat-*.dist-info/licenses/LICENSE")
    return next(installed, beside / "LICENSE").read_bytes()


def _refuse_to_lose_files(folder: Path) -> None:
    if (module := folder.with_suffix(".py")).exists():
        raise ValueError(f"{folder} would hide your module {module.name}. Choose another name.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder.")
    present = [f for f in folder.rglob("*") if not f.is_dir() and "__pycache__" not in f.parts]
    names = {file.relative_to(folder).as_posix() for file in present}
    if (folder / _LIST).exists():
        others = names - {_LIST, *(folder / _LIST).read_text("utf-8").splitlines()}
    elif names and files.is_this_package(folder):
        raise ValueError(f"{folder} was copied by hand, and may have edits. Delete it first.")
    else:
        others = names
    if others:
        raise ValueError(
            f"{folder} holds {min(others)}, which is not compat's. Move it away first."
        )


def _replace(folder: Path, contents: dict[str, bytes]) -> None:
    """Whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".compat-", dir=folder.parent) as temporary:
        new, old = Path(temporary, "new"), Path(temporary, "old")
        for name, data in contents.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(data)
        if folder.exists():
            os.replace(folder, old)
        try:
            os.replace(new, folder)
        except BaseException:
            if old.exists():
                shutil.move(old, folder)
            raise
