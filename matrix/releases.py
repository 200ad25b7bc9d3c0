"""compat's releases, as our own suite runs on them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from compat.matrix import releases as all_releases

ROOT = Path(__file__).resolve().parent.parent

_NEWEST = all_releases("newest")[0].jax
_GROUPS = {
    "ci": ("0.4.13", "0.4.35", "0.6.0", "0.6.1", _NEWEST),
    "benchmarks": ("0.4.23", "0.4.35", _NEWEST),
}
# The bytecode reader branches on the Python, so the matrix spreads over all of them.
_PYTHONS = {
    "0.4.13": "3.9",
    **dict.fromkeys(("0.4.14", "0.4.18", "0.4.19", "0.4.20", "0.4.21", "0.4.22", "0.4.23"), "3.10"),
    **dict.fromkeys(("0.6.1", "0.12.0"), "3.13"),
    **{release.jax: "3.12" for release in all_releases(">=0.7,<0.11")},
    "0.11.0": "3.14",
    "0.11.2": "3.15",
}
_NUMBA = {"0.4.13": ("numba==0.60.0",), _NEWEST: ("numba==0.68.*",)}


class Release(NamedTuple):
    jax: str
    python: str
    requirements: tuple[str, ...]
    groups: tuple[str, ...] = ()


def load_releases() -> list[Release]:
    """Return every release, oldest first."""

    return [
        Release(
            each.jax,
            _PYTHONS.get(each.jax, each.python),
            (*each.requirements, *_NUMBA.get(each.jax, ())),
            tuple(group for group, members in _GROUPS.items() if each.jax in members),
        )
        for each in all_releases()
    ]


def nightly() -> Release:
    """JAX's nightly wheels if JAX_NIGHTLY_INDEX names their index, else its main branch."""
    source: tuple[str, ...]
    if index := os.environ.get("JAX_NIGHTLY_INDEX"):
        source = ("--prerelease=allow", f"--index={index}", "jax", "jaxlib")
    else:
        source = ("jax @ git+https://github.com/jax-ml/jax", "jaxlib")
    return Release("nightly", load_releases()[-1].python, ("--upgrade", *source))


def select(names: Sequence[str]) -> list[Release]:
    """Return the releases with these versions or in these groups, or all if none is named."""
    releases = load_releases()
    chosen = []
    for name in names:
        special = {"nightly": [nightly()], "newest": releases[-1:]}
        found = special.get(name) or [r for r in releases if name in (r.jax, *r.groups)]
        if not found:
            known = ", ".join(release.jax for release in releases)
            raise ValueError(
                f"{name} is not in the matrix. Use ci, newest, nightly or one of {known}."
            )
        chosen += found
    return list(dict.fromkeys(chosen)) or releases
