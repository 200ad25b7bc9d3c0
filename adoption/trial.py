"""Taking one library through `check`, `migrate` and `matrix`, by the command line."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

from compat.matrix import releases
from compat.matrix.installer import uv
from matrix.environments import environments_folder

from .libraries import Library

_GIT = ("git", "-c", "user.name=adoption", "-c", "user.email=adoption@example.com")


def adopt(library: Library) -> dict[str, Any]:
    folder = _unpack(library)
    wanted = [release.jax for release in releases(",".join(library.releases))]
    # Some keep their tests in the package, and only the slice runs.
    modules = (folder / library.package).rglob("*.py")
    judged = [str(file) for file in modules if not file.stem.endswith("_test")]
    judged += [*{part.partition("::")[0] for part in library.tests.split()}]
    verdicts = {"before": _compat(folder, "check", "--jax=all", *judged)}

    at_floor = _migrate(folder, library.floor)
    _git(folder, "checkout", ".")
    lines = _migrate(folder, wanted[0])
    verdicts["after"] = _compat(folder, "check", "--jax=all", *judged)

    options = [f"--with={package}" for package in ("jax-compat", *library.needs.split())]
    options += [f"--jax={','.join(wanted)}", "--against=HEAD"]
    tests = ["pytest", "-q", "--continue-on-collection-errors", *library.tests.split()]
    report = _compat(folder, "matrix", *options, "--", *tests)
    runs = {}
    for after, compared in zip(report["releases"], report["against"]):
        sides = {"before": compared["before"], "after": after}
        runs[after["jax"]] = {
            "broke": compared["broke"],
            **{side: _summary(result, verdicts[side]) for side, result in sides.items()},
        }
    return {"version": library.version, "lines at floor": at_floor, "lines": lines, "runs": runs}


def _summary(result: dict[str, Any], verdict: dict[str, Any]) -> dict[str, Any]:
    outcomes = list(result["tests"].values())
    says = "runs" if result["jax"] in verdict["runs_on"] else "a function fails"
    return {
        "status": result["status"],
        "passed": outcomes.count("passed"),
        "failed": outcomes.count("failed"),
        "check": says if result["jax"] in verdict["imports_on"] else "fails at import",
    }


def _migrate(folder: Path, floor: str) -> int:
    """Return the number of lines that are added or altered."""
    report = _compat(folder, "migrate", "--write", f"--jax=>={floor}", ".")
    if report["failures"]:
        print(f"{folder.name}: migrate left alone {report['failures']}", flush=True)
    changes = (line.split("\t") for line in _git(folder, "diff", "--numstat").splitlines())
    return sum(max(int(added), int(removed)) for added, removed, _ in changes)


def _unpack(library: Library) -> Path:
    """Return a fresh repository of the library's sdist."""
    home = environments_folder() / "adoption" / f"{library.name}-{library.version}"
    if not list(home.glob("*.tar.gz")):
        # uv has no command that only downloads.
        source_only = ("--no-deps", "--no-binary", library.name, "--dest", home)
        pip = ("tool", "run", "--python", sys.executable, "pip")
        uv(*pip, "download", *source_only, f"{library.name}=={library.version}")
    shutil.rmtree(home / "source", ignore_errors=True)
    with tarfile.open(next(home.glob("*.tar.gz"))) as archive:
        archive.extractall(home / "source", filter="data")
    [folder] = (home / "source").iterdir()
    _git(folder, "init")
    _git(folder, "add", "--force", ".")
    _git(folder, "commit", "--no-gpg-sign", "--no-verify", "--message", "sdist")
    return folder


def _git(folder: Path, *arguments: str) -> str:
    command = [*_GIT, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def _compat(folder: Path, command: str, *arguments: str) -> Any:
    words = [sys.executable, "-m", "compat", command, "--json", *arguments]
    done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True)
    if not done.stdout:
        raise RuntimeError(f"{command} failed in {folder}.")
    return json.loads(done.stdout)
