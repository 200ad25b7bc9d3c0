"""The `migrate` command."""

from __future__ import annotations

import argparse
import dataclasses
import importlib.util
import os
import sys
from pathlib import Path

from ..migrate import diffs, files
from ..migrate.aims import SECOND_NAME, Aim
from ..migrate.documents import Document
from ..migrate.neighbours import Neighbours
from ..migrate.rewriter import NEEDS_EXTRA, find_edits
from ..migrate.ruff_order import sorted_by_ruff
from ..migrate.source import Edit, apply, edits_between
from ..migrate.support import PACKAGE
from .output import Exit, UsageError, count, printable, say, say_json
from .reading import Message, Reading


def execute(options: argparse.Namespace) -> int:
    if not all(map(importlib.util.find_spec, ("libcst", "pathspec"))):
        raise UsageError(NEEDS_EXTRA)
    changed: list[str] = []
    patches: list[tuple[Path, str, str]] = []
    notes: list[Message] = []

    reading = Reading(options)
    neighbours = Neighbours(reading.found)

    def visit(path: Path, document: Document, aim: Aim) -> None:
        around = neighbours.around(path, document)
        if aim.prefix == PACKAGE and files.namesakes(path).shadowing:
            aim = dataclasses.replace(aim, prefix=SECOND_NAME)
        edits, found, found_after = find_edits(document.code, aim, around)
        if edits:
            new = apply(document.code, edits)
            if (ordered := sorted_by_ruff(path, document.code, new, around)) != new:
                edits = edits_between(document.code, ordered)
                found_after = found_after and find_edits(ordered, aim, around)[1]
            edits = document.text_edits(edits)
            data = document.encode(edits)
            if options.write:
                files.write(path, document.data, data)
            elif not (options.check or options.json):
                patches.append((path, _hunks(document, edits), document.encoding))
            changed.append(str(path))
            if options.write and found:
                document, found = type(document)(data), found_after  # Their lines have moved.
        notes.extend(Message(str(path), *document.locate(n.line), n.message) for n in found)

    reading.each(visit)
    total, failures = len(reading.aims), reading.failures
    if options.json:
        say_json(
            {
                "files": total,
                "written": options.write,
                "changed": changed,
                "notes": [note._asdict() for note in notes],
                "failures": [failure._asdict() for failure in failures],
            }
        )
    else:
        for patch in patches:
            _print_patch(*patch)
        _summarise(options, total, changed, notes, failures)
    if failures:
        return Exit.UNREAD
    return Exit.FOUND if options.check and changed else Exit.FINE


def _hunks(document: Document, edits: list[Edit]) -> str:
    mark = "\ufeff" if document.bom else ""
    moved = [Edit(edit.start + len(mark), edit.end + len(mark), edit.text) for edit in edits]
    return "".join(diffs.hunks(mark + document.text, moved))


def _print_patch(path: Path, hunks: str, encoding: str) -> None:
    """A terminal gets text. A pipe gets the file's own bytes, which `patch` needs."""
    name = _quoted(path)
    header = f"--- {name}\n+++ {name}\n"
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        for line in (header + hunks).split("\n")[:-1]:
            say("\t".join(map(printable, line.removesuffix("\r").split("\t"))))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(header.encode() + hunks.encode(encoding))


def _quoted(path: Path) -> str:
    """Quote an odd name as git does."""
    name = os.fsencode(path.as_posix())
    plain = [chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in name]
    text = "".join(plain)
    return f'"{text}"' if "\\" in text or " " in text else text


def _summarise(
    options: argparse.Namespace,
    total: int,
    changed: list[str],
    notes: list[Message],
    failures: list[Message],
) -> None:
    sys.stdout.flush()
    verb = "Rewrote" if options.write else "Would rewrite"
    lines = [f"{verb} {printable(file)}" for file in changed if options.write or options.check]
    lines += [*map(str, notes), *(f"{failure} The file is left alone." for failure in failures)]
    summary = f"{verb} {len(changed):,} of {count(total, 'file')}."
    summary += f" {count(len(notes), 'note')} to see to by hand." if notes else ""
    summary += f" {len(failures):,} failed." if failures else ""
    summary += " Apply with --write." if changed and not options.write else ""
    for line in [*lines, summary]:
        say(line, sys.stderr)
