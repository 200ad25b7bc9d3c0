"""What each part of the suite did on each release."""

from __future__ import annotations

import json
import xml.etree.ElementTree as ElementTree
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .parts import PARTS

Result = dict[str, Any]


def read_report(report: Path, exit_code: int) -> Result:
    """Summarise pytest's JUnit report. Only a clean exit with tests that ran is a pass."""
    if not report.exists():
        return {"status": "crashed"}
    features: dict[str, Counter[str]] = {}
    skips, hazards, broken = set(), set(), set()
    for case in ElementTree.parse(report).iter("testcase"):
        module = case.get("classname") or case.get("name", "")
        rows = {int(p.attrib["value"]) for p in case.iter("property") if p.get("name") == "hazard"}
        skipped = case.find("skipped")
        if case.find("failure") is not None or case.find("error") is not None:
            outcome = "failed"
            broken |= rows
        elif skipped is not None:
            outcome = "skipped"
            skips.add(skipped.get("message", ""))
        else:
            outcome = "passed"
            hazards |= rows
        features.setdefault(_feature(module), Counter())[outcome] += 1
    totals = sum(features.values(), Counter[str]())
    passed = exit_code == 0 and totals["passed"] and not totals["failed"]
    return {
        "status": "passed" if passed else "failed",
        "features": {name: dict(counts) for name, counts in sorted(features.items())},
        "hazards": sorted(hazards - broken),
        "skips": sorted(skips),
    }


def _feature(module: str) -> str:
    """A column of the table: a test file, or a folder of them other than those of ops."""
    parts = module.split(".")
    is_grouped = len(parts) > 2 and parts[1] != "ops"
    return parts[1].lstrip("_") if is_grouped else parts[-1].removeprefix("test_")


def combine(parts: dict[str, Result], wanted: Sequence[str] = PARTS) -> Result:
    """Return a release's result. It has passed only if every part has."""
    results = [parts.get(part, {"status": "not run"}) for part in wanted]
    features: dict[str, Counter[str]] = {}
    for result in results:
        for name, counts in result.get("features", {}).items():
            features.setdefault(name, Counter()).update(counts)
    return {
        "status": next((r["status"] for r in results if r["status"] != "passed"), "passed"),
        "features": features,
        "hazards": sorted({row for result in results for row in result.get("hazards", ())}),
        "skips": sorted({reason for result in results for reason in result.get("skips", ())}),
    }


def count(result: Result, outcome: str) -> int:
    return sum(counts.get(outcome, 0) for counts in result.get("features", {}).values())


def load_results(path: Path) -> dict[str, dict[str, Result]]:
    return json.loads(path.read_text()) if path.exists() else {}


def save_results(path: Path, results: dict[str, dict[str, Result]]) -> None:
    # One line per release, and never half a file if the run is interrupted.
    lines = [f"{json.dumps(name)}: {json.dumps(result)}" for name, result in results.items()]
    partial = path.with_suffix(".partial")
    partial.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    partial.replace(path)
