"""Running one of the census's probes under a release's Python."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .releases import ROOT

Question = tuple[str, str]
Answers = dict[Question, Any]


def run_probe(python: Path, module: str, questions: Any = None) -> Any:
    environment = {**os.environ, "JAX_PLATFORMS": "cpu"}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "probe.json"
        file.write_text(json.dumps(questions))
        command = [str(python), "-m", f"matrix.{module}", str(file)]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{module} failed under {python}:\n{done.stderr}")
        return json.loads(file.read_text())


def kept_answers(python: Path, module: str) -> Path:
    """A release never changes, so its environment keeps a probe's answers until the probe does."""
    digest = hashlib.sha256((ROOT / f"matrix/{module}.py").read_bytes()).hexdigest()[:16]
    return python.parents[1] / f"{module.removesuffix('_probe')}-{digest}.json"


def ask(python: Path, module: str, questions: Sequence[Question]) -> Answers:
    """Run a probe on those of the questions that it has not answered on this release."""
    kept = kept_answers(python, module)
    pairs = json.loads(kept.read_text()) if kept.exists() else []
    answers = {tuple(question): answer for question, answer in pairs}
    if new := [question for question in questions if question not in answers]:
        answers.update(zip(new, run_probe(python, module, new)))
        kept.write_text(json.dumps(list(answers.items())))
    return answers
