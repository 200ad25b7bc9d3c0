"""A small environment for each release, layered on the matrix's environment of one JAX.

JAX, NumPy and pytest stay in the matrix's, so they are installed and byte-compiled only once.
"""

from __future__ import annotations

import json
import shutil
import tarfile
import tempfile
import threading
from pathlib import Path

from compat.matrix.installer import find_python, python_in, site_packages, uv
from matrix.environments import environments_folder, prepare
from matrix.releases import Release, load_releases

from .entry import Entry

_PREPARING = threading.Lock()


def newest_jax() -> str:
    return load_releases()[-1].jax


def install(entry: Entry, jax: str) -> Path:
    """Install a release beside that JAX, unless nothing has changed, and return their Python."""
    base = _matrix_python(jax)
    in_base = sorted(path.stem for path in site_packages(base.parents[1]).glob("*.dist-info"))
    pinned, others = [entry.requirement, *entry.pins.split()], entry.others.split()
    if jax == entry.own_jax:
        others += entry.own_jax_only.split()
    wanted = json.dumps([str(base), in_base, pinned, others])

    folder = _folder(entry) / f"jax-{jax}"
    python, stamp = python_in(folder), folder / "installed.json"
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python

    uv("venv", "--clear", "--no-project", "--python", base, folder)
    pip_install = ("pip", "install", "--python", python)
    if others:
        # A second NumPy would hide the one that this JAX needs.
        excludes = folder / "excludes.txt"
        excludes.write_text("\n".join(each.partition("-")[0] for each in in_base))
        uv(*pip_install, "--excludes", excludes, *others)
    # Their own requirements would take JAX back with them.
    uv(*pip_install, "--no-deps", *pinned)
    (site_packages(folder) / "matrix.pth").write_text(f"{site_packages(base.parents[1])}\n")
    stamp.write_text(wanted)
    return python


def sdist_tests(entry: Entry) -> Path:
    """Return a folder that holds the tests of a release's sdist, and not its source."""
    folder = _folder(entry) / "sdist"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            download = Path(temporary)
            # uv has no command that only downloads.
            python = find_python(_release(entry.own_jax).python, environments_folder())
            pip = ("tool", "run", "--python", python, "pip")
            source_only = ("--no-deps", "--no-binary", entry.library)
            uv(*pip, "download", *source_only, "--dest", download, entry.requirement)
            with tarfile.open(next(download.glob("*.tar.gz"))) as archive:
                archive.extractall(download / "all", filter="data")
            (download / "kept").mkdir()
            for tests in download.glob("all/*/test*/"):
                shutil.move(tests, download / "kept")
            (download / "kept").rename(folder)
    return folder


def _folder(entry: Entry) -> Path:
    return environments_folder() / "revival" / entry.name


def _release(jax: str) -> Release:
    return next(release for release in load_releases() if release.jax == jax)


def _matrix_python(jax: str) -> Path:
    python = python_in(environments_folder() / jax)
    with _PREPARING:
        if not python.exists():
            prepare(_release(jax))
    return python
