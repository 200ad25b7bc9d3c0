"""Running a release's Python, with none of the caller's settings of JAX."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TIME_LIMIT = 600  # Seconds. Only a hang comes near it.

# These would change the numbers, what is logged, or what is imported.
_CALLERS_SETTINGS = ("JAX_", "XLA_", "PYTHONPATH", "PYTHONWARNINGS", "PYTEST_")


class Launcher(NamedTuple):
    """A way to start a script or a module."""

    python: Path
    source: Path | None = None  # The folder that holds compat. With none, this is plain Python.
    flags: tuple[str, ...] = ()  # For compat's run command.

    def run(
        self, arguments: Sequence[str | Path], folder: Path, **settings: str
    ) -> subprocess.CompletedProcess[str]:
        environment = {k: v for k, v in os.environ.items() if not k.startswith(_CALLERS_SETTINGS)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each run compiles JAX anew.
        environment.update(settings, JAX_PLATFORMS="cpu", PYTHONHASHSEED="0")
        command: list[str | Path] = [self.python]
        if self.source:
            environment["PYTHONPATH"] = str(self.source)
            command += ["-m", "compat", "run", *self.flags]
        with subprocess.Popen(
            [*command, *arguments],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as process:
            try:
                output, errors = process.communicate(timeout=TIME_LIMIT)
            except subprocess.TimeoutExpired:
                # compat passes this signal on to the script. It could not pass on a kill.
                process.send_signal(signal.SIGTERM)
                output, errors = process.communicate()
                errors += f"\nStopped after {TIME_LIMIT} s."
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def last_words(done: subprocess.CompletedProcess[str]) -> str:
    """Describe a process that ended without a result."""
    last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
    return f"Exit status {done.returncode}: {last}"
