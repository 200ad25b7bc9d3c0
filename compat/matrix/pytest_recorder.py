"""A pytest plugin that writes down each outcome as it comes. It is copied into each environment."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

NAME = "jax_compat_recorder"
VARIABLE = "JAX_COMPAT_OUTCOMES"


class _Recorder:
    def __init__(self, file: str) -> None:
        self._file = file

    def _write(self, test: str, outcome: str) -> None:
        with open(self._file, "a", encoding="utf-8") as file:
            file.write(json.dumps([test, outcome]) + "\n")

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._write(report.nodeid, report.outcome)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write(nodeid, "started")

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed or (not is_subtest and (report.when == "call" or report.skipped)):
            self._write(report.nodeid, report.outcome)

    def pytest_unconfigure(self) -> None:
        self._write(getattr(sys.modules.get("jax"), "__file__", ""), "jax")


def pytest_configure(config: Any) -> None:
    # A pytest that a test starts is not ours to record, and may not find this module.
    others = [each for each in os.environ.get("PYTEST_PLUGINS", "").split(",") if each != NAME]
    os.environ["PYTEST_PLUGINS"] = ",".join(others)
    if file := os.environ.pop(VARIABLE, None):
        config.pluginmanager.register(_Recorder(file))
