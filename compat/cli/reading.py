"""Going through the files that a command is given. One that fails stops no other."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..migrate import files
from ..migrate.discovery import Search
from ..migrate.documents import Document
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


def read_each(
    paths: Sequence[Path], visit: Callable[[Path, Document], None]
) -> tuple[int, list[Message]]:
    """Return the number of files, and why any of them failed."""
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"{path} does not exist.")
    search = Search(paths)
    failures = [Message(str(path), 0, None, cause) for path, cause in search.unreadable]
    if not (search.files or failures):
        raise UsageError("There is no .py file or notebook there that git does not ignore.")
    if search.skipped_rules:
        say("Ignored files are read too. To skip them: pip install pathspec", sys.stderr)

    for done, path in enumerate(search.files, 1):
        document = None
        try:
            document = files.read(path)
            visit(path, document)
        except SourceError as error:
            line, cell = document.locate(error.line) if document else (error.line, error.cell)
            failures.append(Message(str(path), line, cell, str(error)))
        _show_progress(done, len(search.files))
    return len(search.files), failures


def _show_progress(done: int, total: int) -> None:
    text = f"Read {done:,} of {total:,} files"
    if sys.stderr.isatty():
        sys.stderr.write(f"\r{text if done < total else ' ' * len(text)}\r")
        sys.stderr.flush()
    elif total >= _LARGE_TREE and done * 10 // total > (done - 1) * 10 // total:
        say(text, sys.stderr)
