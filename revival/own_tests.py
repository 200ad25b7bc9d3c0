"""Running a slice of a release's own tests, from where its wheel or sdist puts them."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from compat.matrix.installer import site_packages

from .entry import Entry
from .installs import sdist_tests
from .outcomes import ERROR, RIGHT, Outcome
from .processes import Launcher, last_words


def run_tests(entry: Entry, launcher: Launcher) -> tuple[dict[str, Outcome], Outcome]:
    """Return each test's outcome, and the outcome for a test that did not get to run."""
    assert entry.tests
    root = sdist_tests(entry) if entry.tests.sdist else site_packages(launcher.python.parents[1])
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        arguments = [
            *("-m", "pytest", "-q", "--tb=native", f"--junitxml={report}"),
            # No configuration from a folder above, and no files left behind.
            *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"),
            *("-p", "no:cacheprovider", "--import-mode=importlib"),
            *("--continue-on-collection-errors", "-k", entry.tests.keyword),
            *entry.tests.paths.split(),
        ]
        done = launcher.run(arguments, root, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []

    outcomes, not_run = {}, Outcome(ERROR, last_words(done), done.stdout + done.stderr)
    for case in cases:
        if group := case.get("classname"):
            outcomes[f"{group}::{case.get('name')}"] = _outcome(case)
        else:  # A file that could not be collected.
            not_run = _outcome(case)
    return outcomes, not_run


def judge_tests(entry: Entry, launcher: Launcher, recorded: list[str]) -> dict[str, Outcome]:
    outcomes, not_run = run_tests(entry, launcher)
    return {test: outcomes.get(test, not_run) for test in recorded}


def _outcome(case: ElementTree.Element) -> Outcome:
    for child in case:
        if child.tag in ("failure", "error", "skipped"):
            message, detail = child.get("message", ""), child.text or ""
            if message == "collection failure":
                message = detail.strip().rpartition("\n")[2]
            return Outcome(ERROR, " ".join(message.split())[:240], detail)
    return Outcome(RIGHT)
