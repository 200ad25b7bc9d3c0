"""The `check` command."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from .._dispatch import survey
from .._names import census, history
from ..migrate import checker, support
from ..migrate.checker import Bound, Finding
from ..migrate.documents import Document
from .output import Exit, UsageError, count, say, say_json, where
from .reading import Message, read_each

_SAID_ONCE = ("random", "library")
_UNSETTLED = ("call", "caught", "private", "doubtful", "library")  # These lines may well fail.


def execute(options: argparse.Namespace) -> int:
    if options.under_run:
        return _under_run(options)
    wanted = _wanted("all" if options.jax is None else options.jax)
    findings: list[Finding] = []
    said = set()

    def visit(path: Path, document: Document) -> None:
        for finding in checker.check(document.code):
            line, cell = document.locate(finding.line)
            if finding.kind not in _SAID_ONCE or finding.message not in said:
                said.add(finding.message)
                findings.append(finding._replace(file=str(path), line=line, cell=cell))

    total, failures = read_each(options.paths, visit)
    working, bounds = checker.runs_on(findings), checker.bounds(findings)
    if options.json:
        say_json(
            {
                "files": total,
                "runs_on": support.listed(working),
                "wanted": support.listed(wanted),
                "bounds": [
                    {"side": side, "release": release, "set_by": list(map(_as_json, causes))}
                    for side, release, causes in bounds
                ],
                "findings": [_as_json(finding) for finding in findings if finding.excludes],
                "warnings": [_as_json(finding) for finding in findings if not finding.excludes],
                "failures": [failure._asdict() for failure in failures],
            }
        )
    else:
        _print_findings(findings, wanted, failures)
        _print_verdict(total - len(failures), working, wanted, bounds)
        if unsettled := sum(finding.kind in _UNSETTLED for finding in findings):
            say(f"{count(unsettled, 'warning')} above may rule out more releases.")
        if dropped := sum(finding.kind == "numpy" for finding in findings):
            say(f"{count(dropped, 'warning')} above will rule out releases of NumPy or SciPy.")
    if failures:
        return Exit.UNREAD
    return Exit.FOUND if wanted & ~working else Exit.FINE


def _under_run(options: argparse.Namespace) -> int:
    from ..migrate import under_run  # Plain `check` has no need of `legacy`.

    findings: list[Finding] = []

    def visit(path: Path, document: Document) -> None:
        for finding in under_run.check(document.code, under_run.module_name(path), ask):
            line, cell = document.locate(finding.line)
            findings.append(finding._replace(file=str(path), line=line, cell=cell))

    with under_run.asking() as ask:
        total, failures = read_each(options.paths, visit)
    faults, release = [f for f in findings if f.excludes], survey.installed_release()
    if options.json:
        say_json(
            {
                "files": total,
                "jax": release,
                "findings": [_as_json(fault) | {"excludes": [release]} for fault in faults],
                "warnings": [_as_json(finding) for finding in findings if not finding.excludes],
                "failures": [failure._asdict() for failure in failures],
            }
        )
    else:
        _print_findings(findings, support.every(), failures)
        lines = len({(fault.file, fault.cell, fault.line) for fault in faults})
        verdict = f"{count(lines, 'line')} will fail if reached" if lines else "no line should fail"
        checked = total - len(failures)
        summary = f"Checked {count(checked, 'file')}. Under run on JAX {release}, {verdict}."
        say(summary if checked > 0 else "No file could be checked.")
    if failures:
        return Exit.UNREAD
    return Exit.FOUND if faults else Exit.FINE


def _wanted(text: str) -> int:
    try:
        chosen = history.select(text, census.releases(), survey.installed_release())
    except ValueError as error:
        raise UsageError(f"--jax: {error}") from None
    return support.union(1 << census.releases().index(release) for release in chosen)


def _as_json(finding: Finding) -> dict[str, Any]:
    fields = {name: getattr(finding, name) for name in ("file", "line", "cell", "kind", "name")}
    return {**fields, "message": finding.message, "excludes": support.listed(finding.excludes)}


def _print_findings(findings: list[Finding], wanted: int, failures: list[Message]) -> None:
    lines = [Message(f.file, f.line, f.cell, f.message) for f in findings if f.excludes & wanted]
    lines += [
        Message(f.file, f.line, f.cell, f"Warning: {f.message}") for f in findings if not f.excludes
    ]
    lines += [f._replace(message=f"Not checked: {f.message}") for f in failures]
    for line in lines:
        say(str(line))
    if lines:
        say()


def _print_verdict(checked: int, working: int, wanted: int, bounds: list[Bound]) -> None:
    if checked <= 0:
        say("No file could be checked.")
        return
    known = support.every()
    if working == known:
        releases = f"every JAX from {support.describe(known)}"
    elif working:
        releases = f"JAX {support.describe(working)}"
    else:
        releases = f"no JAX from {support.describe(known)}"
    say(f"Checked {count(checked, 'file')}. The code can run on {releases}.")
    for side, release, (first, *others) in bounds:
        cause = f"{where(first.file, first.line, first.cell)} ({first.name or first.kind})"
        more = f", and {len(others):,} more" if others else ""
        say(f"  {side.capitalize()} bound {release}: {cause}{more}")
    if wanted != known and wanted & ~working:
        say(f"Of the releases asked for, it cannot run on {support.describe(wanted & ~working)}.")
