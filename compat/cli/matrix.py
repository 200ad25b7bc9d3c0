"""The `matrix` command."""

from __future__ import annotations

import argparse
import collections
import dataclasses
import hashlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._dispatch import survey
from .._names import ranges
from ..matrix import Release, comparisons, installer, releases, revisions
from ..matrix.journal import Journal
from ..matrix.sweeps import Sweep
from ..matrix.trials import FAILED, NOT_INSTALLED, PASSED, Result, Trial
from ..matrix.user_project import Project
from ..migrate.project_table import table_for
from .output import Exit, UsageError, count, printable, say, say_json

_MOST_ROWS = 40
_LONGEST_REASON = 300


def execute(options: argparse.Namespace) -> int:
    try:
        project = Project(Path.cwd())
        chosen = _chosen(options)
        if options.github:
            say(json.dumps({"include": [_job(project, release) for release in chosen]}))
            return Exit.FINE
        trial, base = _trials(options, project)
    except (ValueError, installer.InstallError) as error:
        raise UsageError(str(error)) from None

    report: dict[str, Any] = {}
    with Journal(trial) as journal:
        sweep = _sweep(trial, journal, options, 0 if options.find_floor else len(chosen))
        if options.find_floor:
            report["floor"], results = sweep.find_floor(chosen)
        else:
            results = sweep.run(chosen, options.jobs)
        if base:
            with Journal(base, keeps_failures=True) as of_base:
                label = f" at {printable(options.against)}"
                before = _sweep(base, of_base, options, len(chosen), label).run(
                    chosen, options.jobs
                )
            report["against"] = list(map(_compared, before, results))
    report["differing"] = comparisons.differing(results)

    if options.json:
        say_json({"releases": list(map(dataclasses.asdict, results)), **report})
    else:
        _print(results, report, options, trial.folder)
    is_fine = report["floor"] if options.find_floor else all(r.status == PASSED for r in results)
    return Exit.FINE if is_fine else Exit.FOUND


def _chosen(options: argparse.Namespace) -> list[Release]:
    configured = None if options.find_floor else table_for(Path.cwd()).jax
    texts = options.jax or [configured or "all"]
    try:
        versions = [v for text in texts for v in ranges.select(text, survey.installed_release())]
    except ValueError as error:
        raise UsageError(f"--jax: {error}") from None
    return releases(",".join(versions))


def _job(project: Project, release: Release) -> dict[str, str]:
    try:
        return {"jax": release.jax, "python": project.python_for(release)}
    except installer.InstallError:
        return {"jax": release.jax, "python": release.python}  # The job will say why it fails.


def _trials(options: argparse.Namespace, project: Project) -> tuple[Trial, Trial | None]:
    words = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not words:
        raise UsageError("Give the command after --, as in: jax-compat matrix -- pytest -q")
    if options.jobs < 1:
        raise UsageError("--jobs must be at least 1.")
    if not installer.uv_command():
        raise UsageError(installer.NEEDS_UV)
    packages = [os.path.abspath(p) if p[:1] == "." or _is_path(p) else p for p in options.packages]
    folder = _folder_for(project.folder)
    trial = Trial(project, folder, words, packages)
    if options.against is None:
        return trial, None
    base_folder = folder.with_name(f"{folder.name}-against")
    try:
        base = Project(revisions.check_out(project.folder, options.against, base_folder / "source"))
    except ValueError as error:
        raise UsageError(f"--against: {error}") from None
    return trial, Trial(base, base_folder, words, packages)


def _is_path(text: str) -> bool:
    return (os.sep in text or text.endswith((".whl", ".tar.gz"))) and os.path.exists(text)


def _folder_for(project: Path) -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    ours = Path(os.environ.get("COMPAT_CACHE_DIR") or Path(caches, "jax-compat")).expanduser()
    digest = hashlib.sha256(os.fsencode(project)).hexdigest()[:8]
    return ours.resolve() / "matrix" / digest


def _sweep(
    trial: Trial, journal: Journal, options: argparse.Namespace, total: int, label: str = ""
) -> Sweep:
    done: list[Result] = []

    def started(release: Release) -> None:
        say(f"JAX {release.jax}{label}: started. Log: {trial.log_of(release)}", sys.stderr)

    def ended(result: Result) -> None:
        done.append(result)
        place = f"[{len(done)}/{total}] " if total else ""
        when = "in an earlier run" if result.resumed else f"in {result.seconds:.0f} s"
        say(f"{place}JAX {result.jax}{label}: {result.status} {when}", sys.stderr)

    return Sweep(trial, journal, options.fresh, started, ended)


def _compared(before: Result, after: Result) -> dict[str, Any]:
    return {
        "jax": after.jax,
        "before": dataclasses.asdict(before),
        "broke": comparisons.newly_not_passing(before, after),
        "fixed": comparisons.newly_not_passing(after, before),
    }


def _print(
    results: list[Result], report: dict[str, Any], options: argparse.Namespace, logs: Path
) -> None:
    rows = [[r.jax, r.python or "-", r.status, _totals(r)] for r in results]
    _print_table([["JAX", "Python", "Result", "Tests"], *rows])
    for result in results:
        if reason := _reason(result):
            say(f"JAX {result.jax}: {printable(reason)}")
    if differing := report["differing"]:
        say(f"\nReleases differ on {count(len(differing), 'test')}:")
        _print_table(comparisons.as_table(dict(list(differing.items())[:_MOST_ROWS])))
        _say_more(len(differing))
    for each in report.get("against", ()):
        _print_comparison(each, printable(options.against))
    say()
    if not options.find_floor:
        passed = sum(result.status == PASSED for result in results)
        say(f"{passed} of {count(len(results), 'release')} passed.")
    elif report["floor"]:
        say(f"The floor is JAX {report['floor']}, by bisection: not every later release was run.")
    else:
        say("The newest release does not pass, so there is no floor. Leave it out with --jax.")
    say(f"Logs: {printable(logs)}")


def _print_comparison(compared: dict[str, Any], revision: str) -> None:
    start = f"\nJAX {compared['jax']}, against {revision}:"
    if compared["before"]["status"] == NOT_INSTALLED:
        say(f"{start} it did not install there, so there is nothing to compare.")
        return
    say(f"{start} {len(compared['broke']):,} broke, {len(compared['fixed']):,} fixed.")
    for test in compared["broke"][:_MOST_ROWS]:
        say(f"  broke: {printable(test)}")
    _say_more(len(compared["broke"]))


def _totals(result: Result) -> str:
    counts = collections.Counter(result.tests.values())
    return ", ".join(f"{counts[k]:,} {k}" for k in (PASSED, FAILED, "skipped") if counts[k]) or "-"


def _reason(result: Result) -> str:
    if result.status == PASSED:
        return ""
    with open(result.log, "rb") as log:
        if any(b"No module named 'compat'" in line for line in log):
            return "It imports compat. Depend on jax-compat, vendor it, or add --with jax-compat."
    if FAILED in result.tests.values():
        return ""
    is_long = len(result.reason) > _LONGEST_REASON
    return f"...{result.reason[-_LONGEST_REASON:]}" if is_long else result.reason


def _say_more(total: int) -> None:
    if total > _MOST_ROWS:
        say(f"... and {total - _MOST_ROWS:,} more, which --json lists.")


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
