"""Having the user's ruff, if there is one, settle the order of the imports that we wrote."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .aims import Surroundings
from .project_table import tool_table

_FROM_IMPORT = re.compile(r"^\s*from .* import .*", re.M)
_BEFORE_JAX = re.compile(r"^(?:import|from) ((?:c[o-z]|[d-j])\w*)", re.M)  # And after compat.


def sorted_by_ruff(path: Path, old: str, new: str, around: Surroundings) -> str:
    """Return ``new`` with its imports sorted, if ``old`` had them so."""
    is_plain = _FROM_IMPORT.findall(old) == _FROM_IMPORT.findall(new)
    if not _ruff() or not around.tidies or (is_plain and not _has_settings(path.resolve().parent)):
        return new
    # Such a module may set JAX's environment variables, and must stay ahead of us.
    if any(map(around.is_local, _BEFORE_JAX.findall(old.partition(" jax")[0]))):
        return new
    ordered = _sort(path, new)
    if ordered in (None, new) or _sort(path, old) != old:
        return new
    return ordered or new


@functools.cache
def _ruff() -> list[str]:
    found = shutil.which("ruff") or shutil.which("ruff", path=os.path.dirname(sys.executable))
    if found:
        return [found]
    return [sys.executable, "-m", "ruff"] if importlib.util.find_spec("ruff") else []


def _has_settings(folder: Path) -> bool:
    for place in (folder, *folder.parents):
        if any(os.path.exists(place / name) for name in ("ruff.toml", ".ruff.toml")):
            return True
        if os.path.isfile(place / "pyproject.toml") and tool_table(
            place / "pyproject.toml", "ruff"
        ):
            return True
    return False


def _sort(path: Path, text: str) -> str | None:
    options = ["--no-cache", "--quiet", "--fix-only", "--select=I001", "--fixable=I001"]
    command = [*_ruff(), "check", *options, f"--stdin-filename={path.resolve()}", "-"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    return done.stdout.decode() if done.returncode == 0 and done.stdout else None
