"""Every release of JAX from the floor on that installs from PyPI, and what it installs with."""

from __future__ import annotations

import dataclasses
import functools

from .data_files import read_text
from .version_text import numbers


@dataclasses.dataclass(frozen=True)
class Release:
    """A release of JAX.

    Attributes:
        jax: Its version.
        jaxlib: The version of jaxlib that goes with it, or "" to let the installer choose.
        pythons: The versions of Python that it has wheels for, oldest first.
        pins: The limits on other packages that it needs, and does not declare.
    """

    jax: str
    jaxlib: str
    pythons: tuple[str, ...]
    pins: tuple[str, ...] = ()

    @property
    def python(self) -> str:
        """The Python to test it on: the oldest from 3.11, for which most packages have wheels."""
        return next(each for each in self.pythons if (numbers(each) or ()) >= (3, 11))

    @property
    def requirements(self) -> tuple[str, ...]:
        """What to give an installer."""
        jaxlib = f"jaxlib=={self.jaxlib}" if self.jaxlib else "jaxlib"
        return (f"jax=={self.jax}", jaxlib, *self.pins)

    def __repr__(self) -> str:
        return self.jax  # nox and pytest name a session or a test after it.


@functools.cache
def known() -> dict[str, Release]:
    """Return the releases by version, oldest first."""
    rows = (line.split("\t") for line in read_text("releases.tsv").splitlines()[1:])
    return {
        jax: Release(jax, jaxlib, tuple(pythons.split()), tuple(pins.strip("-").split()))
        for jax, jaxlib, pythons, pins in rows
    }


def around(version: tuple[int, ...]) -> list[str]:
    """Return the known release with these numbers, or else the nearest on each side."""
    version += (0,) * (3 - len(version))
    earlier = [each for each in known() if (numbers(each) or ()) <= version]
    if earlier and numbers(earlier[-1]) == version:
        return earlier[-1:]
    return list(known())[max(len(earlier) - 1, 0) : len(earlier) + 1]
