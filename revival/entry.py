"""What the board says about one release of a library."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent


class Slice(NamedTuple):
    """Some of a release's own tests."""

    paths: str  # Files or pytest's ids, with spaces between, from the root of the wheel or sdist.
    keyword: str = ""  # For pytest's -k.
    sdist: bool = False  # Whether the wheel leaves them out.


class Entry(NamedTuple):
    library: str
    release: str
    published: str
    own_jax: str  # A release of the matrix, on which the right answers are recorded.
    workload: str  # A script in workloads/, less its prefix "use_".
    pins: str = ""  # Packages of its time, installed without their dependencies.
    others: str = ""  # Packages that know nothing of JAX, installed with their dependencies.
    own_jax_only: str = ""  # Further such packages, which today's Python cannot install.
    tests: Slice | None = None
    ci: bool = False
    cause: str = ""  # Why it fails, for the manual.

    @property
    def name(self) -> str:
        return f"{self.library}-{self.release}"

    @property
    def requirement(self) -> str:
        return f"{self.library}=={self.release}"

    @property
    def script(self) -> Path:
        # The prefix keeps a script from hiding the library that it imports.
        return FOLDER / "workloads" / f"use_{self.workload}.py"
