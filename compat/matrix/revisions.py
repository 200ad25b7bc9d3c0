"""A project as it was at a commit."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path


def check_out(folder: Path, revision: str, copy: Path) -> Path:
    """Return the folder's counterpart in a clone at ``copy``. The repository is only read."""
    top = _git(folder, "rev-parse", "--show-toplevel")
    commit = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if copy.exists():
        shutil.rmtree(copy)
    copy.parent.mkdir(parents=True, exist_ok=True)
    _git(folder, "clone", "--shared", "--no-checkout", "--", top, str(copy))
    _git(copy, "checkout", "--detach", commit)
    inner = copy / _git(folder, "rev-parse", "--show-prefix")
    if not inner.is_dir():
        raise ValueError(f"This folder does not exist at {revision}.")
    return inner


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    except FileNotFoundError:
        raise ValueError("It needs git, which is not on the PATH.") from None
    if done.returncode:
        raise ValueError(
            f"Name a commit of this folder's repository. git says: {done.stderr.strip()}"
        )
    return done.stdout.strip()
