"""What the commands share: exit codes, and printing users' text as text."""

from __future__ import annotations

import enum
import json
import os
import sys
import unicodedata
from pathlib import Path
from typing import Any, TextIO

_BIDI_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class Exit(enum.IntEnum):
    FINE = 0
    FOUND = 1
    USAGE = 2  # As argparse has it.
    UNREAD = 3


class UsageError(Exception):
    pass


def printable(text: object) -> str:
    """Escape what a terminal would obey, or a reader of lines would split at."""
    return "".join(ascii(c)[1:-1] if _is_control(c) else c for c in str(text))


def _is_control(character: str) -> bool:
    is_bidi = character in _BIDI_CONTROLS
    return is_bidi or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def say(line: str = "", stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    # One write, since several jobs may report at once.
    stream.write(f"{line}\n".encode(encoding, "backslashreplace").decode(encoding))


def say_json(report: dict[str, Any]) -> None:
    say(json.dumps(report, indent=2))


def say_for_github(level: str, file: str, line: int, cell: int | None, message: str) -> None:
    """Print a workflow command, which GitHub Actions shows beside the line."""

    def escaped(text: str, more: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in f"%\r\n{more}" else printable(c) for c in text)

    # A notebook's lines are not those of its file.
    place = f",line={line}" if line and not cell else ""
    message = f"Cell {cell}, line {line}: {message}" if cell else message
    name = os.path.relpath(file) if Path(file).is_relative_to(Path.cwd()) else file
    say(f"::{level} file={escaped(Path(name).as_posix(), ':,')}{place}::{escaped(message)}")


def where(file: str, line: int, cell: int | None) -> str:
    return printable(file) + (f":cell {cell}" if cell else "") + (f":{line}" if line else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
