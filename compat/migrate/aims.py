"""What the user wants of some code, and what lies around it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Sequence

from .._names import census, ranges, releases
from .._names.version_text import numbers
from . import support
from .support import PACKAGE

SECOND_NAME = "jax_compat"
_WELL_KNOWN = ("absl", "chex", "equinox", "flax", "haiku", "jax", "jaxlib", "numpy", "scipy")


@dataclasses.dataclass(frozen=True)
class Aim:
    """The releases to serve, and the name that we are imported under."""

    releases: int = dataclasses.field(default_factory=support.every)
    is_chosen: bool = False  # The user gave a range, so JAX's own spellings may serve.
    prefix: str = PACKAGE
    unknown: tuple[str, ...] = ()  # Versions that are judged by their neighbours.
    jaxlib: tuple[str, str] | None = (
        None  # A release, and another jaxlib that is installed with it.
    )

    def jaxlib_of(self, release: str) -> str:
        is_installed = self.jaxlib and self.jaxlib[0] == release
        return self.jaxlib[1] if self.jaxlib and is_installed else releases.known()[release].jaxlib

    def for_jaxlib(self, found: int) -> int:
        """Move a set of releases from their usual jaxlib to the installed one."""
        if self.jaxlib is None:
            return found
        ours = support.bits(self.jaxlib[:1])
        return found & ~ours | ours * bool(found & _around(self.jaxlib[1]))


def aim_for(text: str | None, prefix: str | None, installed: tuple[str, str] = ("", "")) -> Aim:
    """``installed`` has the versions of jax and jaxlib. Raise ValueError for a bad range."""
    if text is None:
        return Aim(prefix=prefix or PACKAGE)
    jax, jaxlib = installed
    chosen = ranges.select(text, jax)
    is_mixed = "installed" in text and jax in census.releases()
    is_mixed = is_mixed and jaxlib != releases.known()[jax].jaxlib
    return Aim(
        support.union(map(_around, chosen)),
        True,
        prefix or PACKAGE,
        tuple(version for version in chosen if version not in census.releases()),
        installed if is_mixed else None,
    )


def _around(version: str) -> int:
    return support.bits(releases.around(numbers(version) or ()))


@dataclasses.dataclass(frozen=True)
class Surroundings:
    """What a file's text does not tell."""

    # Whether to sort the new imports in, and to drop those that become unused.
    tidies: bool = True
    package: str = ""  # Where its relative imports start.
    reserved: Collection[str] = ()  # Names that it must not bind, beyond those that it uses.
    cell_starts: Sequence[int] = ()  # The first line of each cell of a notebook, in order.
    # Whether another file may take a name from this one.
    exports: Callable[[str], bool] = lambda name: False
    # Whether a module may be the user's own, and so may set JAX up before it is imported.
    is_local: Callable[[str], bool] = lambda name: name not in _WELL_KNOWN
    mixes_import_forms: bool = False  # Its `from` imports are sorted among the plain ones.
    # Whether some file uses a submodule of JAX, and leaves it to an import of this path to load it.
    leans_on: Callable[[str], bool] = lambda path: False
