"""Source text, its syntax tree, and edits that leave every other character alone."""

from __future__ import annotations

import ast
import bisect
import contextlib
import difflib
import functools
import itertools
import re
import symtable
import sys
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

MAX_CHARACTERS = 5_000_000
MAX_DEPTH = 500

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")  # str.splitlines also splits at a form feed.


class SourceError(ValueError):
    """The code cannot be read. ``line`` is 0 when the fault has no line."""

    def __init__(self, message: str, line: int = 0, cell: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.cell = cell


class Note(NamedTuple):
    """Something for a person to do. In a notebook, ``line`` counts within ``cell``."""

    line: int
    message: str
    cell: int | None = None


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def split_lines(text: str) -> list[str]:
    return [line for line in _LINE.findall(text) if line]


def line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def apply(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])


def edits_between(old: str, new: str) -> list[Edit]:
    """Return the edits, of whole lines, that make one text of another."""
    before, after = split_lines(old), split_lines(new)
    starts = [0, *itertools.accumulate(map(len, before))]
    steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
    return [
        Edit(starts[a], starts[b], "".join(after[c:d]))
        for how, a, b, c, d in steps
        if how != "equal"
    ]


def too_deep(line: int = 0) -> SourceError:
    return SourceError(
        f"The code nests more than {MAX_DEPTH} levels deep. Split its longest expression or "
        "chain of elif.",
        line,
    )


def parse(text: str) -> ast.Module:
    if len(text) > MAX_CHARACTERS:
        raise SourceError(f"The code is longer than {MAX_CHARACTERS:,} characters. Split it up.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Those of the user's code, such as invalid escapes.
            # Before Python 3.11, building a very deep tree overflows the C stack. This raises.
            if sys.version_info < (3, 11) and len(text) > 10_000:
                with contextlib.suppress(SyntaxError):
                    symtable.symtable(text, "<source>", "exec")
            return ast.parse(text)
    except (RecursionError, MemoryError):
        raise too_deep() from None
    except (SyntaxError, ValueError) as error:
        python = f"Python {sys.version_info[0]}.{sys.version_info[1]}"
        cause = getattr(error, "msg", error)
        line = getattr(error, "lineno", None) or 0
        raise SourceError(f"{python} cannot parse this: {cause}.", line) from None


@functools.lru_cache(1)
def _byte_columns(line: str) -> list[int]:
    return [0, *itertools.accumulate(len(character.encode()) for character in line)]


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        self.lines = split_lines(text)
        self.starts = [0, *itertools.accumulate(map(len, self.lines))]

    def offset(self, line: int, column: int) -> int:
        """Convert a position of `ast`, which counts columns in bytes of UTF-8."""
        text = self.lines[line - 1]
        if not text.isascii():
            column = bisect.bisect_left(_byte_columns(text), column)
        return self.starts[line - 1] + column

    def span(self, node: Any) -> tuple[int, int]:
        start = self.offset(node.lineno, node.col_offset)
        return start, self.offset(node.end_lineno, node.end_col_offset)

    def segment(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def newline(self, line: int) -> str:
        """The line end in use at a line, though the last line may have none of its own."""
        nearby = reversed(self.lines[max(line - 2, 0) : line])
        return next(filter(None, map(line_end, nearby)), "\n")
