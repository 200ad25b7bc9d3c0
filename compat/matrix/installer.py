"""Environments of real installs, made by uv."""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

NEEDS_UV = "matrix needs uv. Put it on the PATH, or install compat's extra named matrix."


class InstallError(Exception):
    pass


class MissingPythonError(InstallError):
    pass


def uv_command() -> list[str]:
    if found := shutil.which("uv"):
        return [found]
    return [sys.executable, "-m", "uv"] if importlib.util.find_spec("uv") else []


def uv(*arguments: str | Path, cwd: Path | None = None) -> str:
    """Run uv, and return what it reports."""
    command = [*uv_command(), "--color=never", *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InstallError(done.stderr.strip())
    return done.stderr


def output(*command: str | Path) -> str:
    """Return what a command prints, or nothing if it fails."""
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def site_packages(environment: Path) -> Path:
    return next(environment.glob("Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"))


def create(environment: Path, version: str, downloads: Path) -> Path:
    """Make an empty environment in place of any that is there, and return its Python."""
    uv("venv", "--clear", "--no-project", "--python", find_python(version, downloads), environment)
    return python_in(environment)


def find_python(version: str, downloads: Path) -> str:
    """Return an installed Python of that version, or else one that uv or micromamba downloads."""
    find = (*uv_command(), "python", "find", "--system", "--no-project", version)
    if found := output(*find):
        return found
    # pyenv hides the versions that are not active.
    if shutil.which("pyenv") and (prefix := output("pyenv", "prefix", version)):
        return str(Path(prefix) / "bin" / "python")
    folder = downloads / f"python-{version}"
    from_conda = folder / ("python.exe" if os.name == "nt" else "bin/python")
    if not from_conda.exists():
        output(*uv_command(), "python", "install", "--no-bin", version)
        if found := output(*find):
            return found
        # For networks that reach a package mirror, but not uv's builds.
        if shutil.which("micromamba") and os.environ.get("UV_PYTHON_DOWNLOADS") != "never":
            channel = ("--override-channels", "--channel", "conda-forge")
            output("micromamba", "create", "--yes", "-p", folder, *channel, f"python={version}")
    if from_conda.exists():
        return str(from_conda)
    raise MissingPythonError(f"Python {version} is not installed, and uv could not download it.")
