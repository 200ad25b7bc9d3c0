"""The results that a later run may take up."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from .._names.releases import Release
from .trials import NOT_INSTALLED, PASSED, Result, Trial

_FORMAT = 1
_SETTINGS = ("COMPAT_", "JAX_", "NUMBA_", "PYTEST_", "PYTHON", "XLA_")
_LARGEST_READ = 1_000_000  # A larger file counts by its size and time.
_BY_PRODUCTS = ("__pycache__", ".egg-info", "node_modules")


class Journal:
    """A pass holds while nothing changes. A failure holds only until its run has ended."""

    def __init__(self, trial: Trial, keeps_failures: bool = False) -> None:
        self._trial = trial
        self._unfinished = trial.folder / "unfinished"
        self._keeps_failures = keeps_failures
        self._state = _digest(trial)

    def __enter__(self) -> Journal:
        self._trial.folder.mkdir(parents=True, exist_ok=True)
        self._unfinished.touch()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            self._unfinished.unlink(missing_ok=True)

    def earlier(self, release: Release) -> Result | None:
        try:
            key, fields = json.loads(self._file(release).read_text("utf-8"))
            result = Result(**{**fields, "resumed": True})
        except (OSError, ValueError, TypeError):
            return None
        is_whole = key == self._key(release) and os.path.exists(result.log)
        if not is_whole or result.status == NOT_INSTALLED:
            return None
        is_of_this_run = release.jax in self._unfinished.read_text().split()
        return result if result.status == PASSED or self._keeps_failures or is_of_this_run else None

    def forget(self, release: Release) -> None:
        """Before a release runs again, since its log will no longer be this result's."""
        self._file(release).unlink(missing_ok=True)

    def keep(self, release: Release, result: Result) -> None:
        record = [self._key(release), dataclasses.asdict(result)]
        self._file(release).write_text(json.dumps(record), "utf-8")
        with self._unfinished.open("a") as file:
            file.write(f"{release.jax}\n")

    def _file(self, release: Release) -> Path:
        return self._trial.folder / f"{release.jax}.json"

    def _key(self, release: Release) -> str:
        return f"{_FORMAT} {self._state} {' '.join(release.requirements)}"


def _digest(trial: Trial) -> str:
    settings = sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS))
    digest = hashlib.sha256(repr((trial.command, trial.packages, settings)).encode())
    folder = trial.project.folder
    named = [folder / each for each in (*trial.packages, *trial.command) if os.path.isabs(each)]
    named += [folder / each for each in (*trial.packages, *trial.command) if each.startswith("..")]
    ours = Path(__file__).parent.parent
    for top in (folder, ours, *(each for each in named if os.path.exists(each))):
        for file in _files(top, leave_out=trial.folder.parent):
            status = file.stat()
            is_read = status.st_size <= _LARGEST_READ and os.access(file, os.R_OK)
            content = file.read_bytes() if is_read else (status.st_size, status.st_mtime_ns)
            digest.update(repr((str(file), content)).encode(errors="replace"))
    return digest.hexdigest()


def _files(top: Path, leave_out: Path) -> Iterator[Path]:
    """Every file that is neither hidden nor made by a run."""
    if top.is_file():
        yield top
    for parent, folders, names in os.walk(top):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name.endswith(_BY_PRODUCTS))
            if not os.path.exists(Path(parent, name, "pyvenv.cfg"))
            if Path(parent, name) != leave_out
        )
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(os.path.isfile, files)
