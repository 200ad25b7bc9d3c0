"""Reading and writing the user's files."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
import tempfile
from pathlib import Path
from typing import NamedTuple

from .documents import Document
from .notebooks import Notebook
from .source import MAX_CHARACTERS, SourceError
from .support import PACKAGE

MAX_NOTEBOOK_BYTES = 200_000_000  # Outputs and all.


def read(path: Path) -> Document:
    is_notebook = path.suffix.lower() == ".ipynb"
    limit = MAX_NOTEBOOK_BYTES if is_notebook else MAX_CHARACTERS
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError("This is not a regular file.")
        if status.st_size > limit:
            raise SourceError(f"The file is larger than {limit:,} bytes. Split it up.")
        data = path.read_bytes()
    except OSError as error:
        raise SourceError(f"The file cannot be read: {error.strerror}.") from None
    return Notebook(data) if is_notebook else Document(data)


def write(path: Path, old: bytes, new: bytes) -> None:
    """Replace a file's contents whole or not at all, keeping its mode and links to it by name."""
    path = path.resolve()
    try:
        status = path.stat()
        if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise SourceError("The file is read-only. Make it writable, and run this again.")
        handle, temporary = tempfile.mkstemp(prefix=".compat-", dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(new)
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(OSError, AttributeError):  # Windows has no chown.
                os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
            if path.read_bytes() != old:
                raise SourceError("The file changed while it was being read. Run this again.")
            os.replace(temporary, path)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise SourceError(f"The file cannot be written: {error.strerror}.") from None


def is_this_package(folder: Path) -> bool:
    # The second is for a vendored copy, and the third for one of 0.1.0.
    marks = ("_names/census.tsv", "_names/census_file.py", "_dispatch/names/census.tsv")
    return any(os.path.exists(folder / mark) for mark in marks)


def packages_around(path: Path) -> list[Path]:
    """Return the folders of a file's packages, innermost first."""
    folders = itertools.takewhile(lambda each: os.path.exists(each / "__init__.py"), path.parents)
    return list(folders)


def package_of(path: Path) -> str:
    return ".".join(folder.name for folder in reversed(packages_around(path.resolve())))


class Namesakes(NamedTuple):
    """The user's own modules that have our name."""

    shadowing: Path | None  # One that ``import compat`` in the file would find before us.
    in_package: bool  # Whether a package around the file has one, which that import might replace.


def namesakes(path: Path) -> Namesakes:
    folder, in_package = path.resolve().parent, False
    while os.path.exists(folder / "__init__.py") and folder != folder.parent:
        in_package = in_package or _namesake(folder) is not None
        folder = folder.parent
    return Namesakes(None if is_this_package(folder / PACKAGE) else _namesake(folder), in_package)


def _namesake(folder: Path) -> Path | None:
    candidates = (folder / f"{PACKAGE}.py", folder / PACKAGE / "__init__.py")
    return next(filter(os.path.exists, candidates), None)
