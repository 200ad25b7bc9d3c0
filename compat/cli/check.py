"""The `check` command."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from .._dispatch import survey
from ..migrate import checker, files, support
from ..migrate.aims import Aim
from ..migrate.checker import Finding
from ..migrate.documents import Document
from .output import Exit, count, say, say_for_github, say_json, where
from .reading import Message, Reading

_SAID_ONCE = ("random", "library", "result")
# These lines may well fail.
_UNSETTLED = ("call", "caught", "guarded", "private", "doubtful", "library")
_MOST_FUNCTIONS = 5


def execute(options: argparse.Namespace) -> int:
    options.format = "json" if options.json else options.format
    reading = Reading(options)
    if options.under_run:
        return _under_run(options, reading)
    findings: list[Finding] = []
    faults: list[Finding] = []  # Those that rule out a release that their project wants.
    said = set()

    def visit(path: Path, document: Document, aim: Aim) -> None:
        for finding in checker.check(document.code, aim, files.package_of(path)):
            line, cell = document.locate(finding.line)
            if finding.kind not in _SAID_ONCE or finding.message not in said:
                said.add(finding.message)
                findings.append(finding._replace(file=str(path), line=line, cell=cell))
                faults.extend(findings[-1:] if finding.excludes & aim.releases else [])

    reading.each(visit)
    total, failures = len(reading.aims), reading.failures
    wanted = support.union(aim.releases for aim in reading.aims.values())
    warnings = [finding for finding in findings if not finding.excludes]
    if options.format == "json":
        say_json(
            {
                "files": total,
                "runs_on": support.listed(checker.runs_on(findings)),
                "imports_on": support.listed(_imports_on(findings)),
                "wanted": support.listed(wanted),
                "bounds": [
                    {"side": side, "release": release, "set_by": list(map(_as_json, causes))}
                    for side, release, causes in checker.bounds(findings)
                ],
                "findings": [_as_json(finding) for finding in findings if finding.excludes],
                "warnings": list(map(_as_json, warnings)),
                "failures": [failure._asdict() for failure in failures],
            }
        )
    else:
        _print_findings(faults, warnings, failures, options.format)
        _print_verdict(total - len(failures), findings, wanted)
        _print_what_fails(faults, wanted)
        if unsettled := sum(finding.kind in _UNSETTLED for finding in findings):
            say(f"{count(unsettled, 'warning')} above may rule out more releases.")
        if dropped := sum(finding.kind == "numpy" for finding in findings):
            say(f"{count(dropped, 'warning')} above will rule out releases of NumPy or SciPy.")
    if failures:
        return Exit.UNREAD
    return Exit.FOUND if faults else Exit.FINE


def _under_run(options: argparse.Namespace, reading: Reading) -> int:
    from ..migrate import under_run  # Plain `check` has no need of `legacy`.

    findings: list[Finding] = []

    def visit(path: Path, document: Document, aim: Aim) -> None:
        for finding in under_run.check(document.code, under_run.module_name(path), ask):
            line, cell = document.locate(finding.line)
            findings.append(finding._replace(file=str(path), line=line, cell=cell))

    with under_run.asking() as ask:
        reading.each(visit)
    total, failures = len(reading.aims), reading.failures
    faults, release = [f for f in findings if f.excludes], survey.installed_release()
    warnings = [finding for finding in findings if not finding.excludes]
    if options.format == "json":
        say_json(
            {
                "files": total,
                "jax": release,
                "findings": [_as_json(fault) | {"excludes": [release]} for fault in faults],
                "warnings": list(map(_as_json, warnings)),
                "failures": [failure._asdict() for failure in failures],
            }
        )
    else:
        _print_findings(faults, warnings, failures, options.format)
        lines = len({(fault.file, fault.cell, fault.line) for fault in faults})
        verdict = f"{count(lines, 'line')} will fail if reached" if lines else "no line should fail"
        checked = total - len(failures)
        summary = f"Checked {count(checked, 'file')}. Under run on JAX {release}, {verdict}."
        say(summary if checked > 0 else "No file could be checked.")
    if failures:
        return Exit.UNREAD
    return Exit.FOUND if faults else Exit.FINE


def _imports_on(findings: list[Finding]) -> int:
    return checker.runs_on([finding for finding in findings if not finding.function])


def _as_json(finding: Finding) -> dict[str, Any]:
    fields = {name: getattr(finding, name) for name in ("file", "line", "cell", "kind", "name")}
    fields |= {"message": finding.message, "excludes": support.listed(finding.excludes)}
    return fields | {"function": finding.function or None}


def _print_findings(
    faults: list[Finding], warnings: list[Finding], failures: list[Message], form: str
) -> None:
    lines = [("error", "", Message(f.file, f.line, f.cell, f.message)) for f in faults]
    lines += [
        ("warning", "Warning: ", Message(f.file, f.line, f.cell, f.message)) for f in warnings
    ]
    lines += [("error", "", f._replace(message=f"Not checked: {f.message}")) for f in failures]
    for level, label, line in lines:
        if form == "github":
            say_for_github(level, *line)
        else:
            say(str(line._replace(message=label + line.message)))
    if lines:
        say()


def _print_verdict(checked: int, findings: list[Finding], wanted: int) -> None:
    if checked <= 0:
        say("No file could be checked.")
        return
    known, working = support.every(), checker.runs_on(findings)
    if working == known:
        releases = f"every JAX from {support.describe(known)}"
    elif working:
        releases = f"JAX {support.describe(working)}"
    else:
        releases = f"no JAX from {support.describe(known)}"
    say(f"Checked {count(checked, 'file')}. The code can run on {releases}.")
    for side, release, (first, *others) in checker.bounds(findings):
        cause = f"{where(first.file, first.line, first.cell)} ({first.name or first.kind})"
        more = f", and {len(others):,} more" if others else ""
        say(f"  {side.capitalize()} bound {release}: {cause}{more}")
    if wanted != known and wanted & ~working:
        say(f"Of the releases asked for, it cannot run on {support.describe(wanted & ~working)}.")


def _print_what_fails(faults: list[Finding], wanted: int) -> None:
    at_import = wanted & ~_imports_on(faults)
    later = [fault for fault in faults if fault.excludes & wanted & ~at_import]
    if at_import:
        modules = {fault.file for fault in faults if not fault.function}
        verb = "fails" if len(modules) == 1 else "fail"
        say(f"On {support.describe(at_import)}, {count(len(modules), 'file')} {verb} at import.")
    if later:
        names = list(dict.fromkeys((fault.file, fault.function) for fault in later))
        shown = ", ".join(name for _, name in names[:_MOST_FUNCTIONS])
        releases = support.describe(wanted & ~at_import & ~checker.runs_on(later))
        verb = "fails" if len(names) == 1 else "fail"
        more = ", and others" * (len(names) > _MOST_FUNCTIONS)
        say(f"On {releases} it imports, and {count(len(names), 'function')} {verb}: {shown}{more}.")
