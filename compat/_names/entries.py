"""What the table can say about a name.

An entry lists every dotted path of one thing, public ones first and the newest of those first.
Private paths are where it can be found on releases that have no public one. With ``names=``, the
paths are modules, and the entry stands for one entry per name.
"""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, signature
from typing import Any, NamedTuple


class Entry:
    by = ""
    is_inert = False

    def __init__(self, *paths: str, names: str = "", advice: str = "") -> None:
        self.paths = paths
        self.advice = advice  # What to use on a release where the name does not resolve.
        self._names = names

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.paths)})"

    @property
    def spellings(self) -> list[str]:
        """The paths that users write."""
        return [path for path in self.paths if not is_private(path)]

    def expand(self) -> Iterator[Entry]:
        if not self._names:
            yield self
        for name in self._names.split():
            single = copy.copy(self)
            single.paths, single._names = tuple(f"{path}.{name}" for path in self.paths), ""
            yield single


class Moved(Entry):
    """One object at several paths. The mirror returns JAX's own.

    ``same_object=False`` is for distinct objects that behave alike, and needs a test that calls it.
    ``inert`` is for a class that is as an `Inert` one where no path has it.
    """

    def __init__(
        self,
        *paths: str,
        names: str = "",
        advice: str = "",
        same_object: bool = True,
        inert: bool = False,
    ) -> None:
        super().__init__(*paths, names=names, advice=advice)
        self.same_object = same_object
        self.is_inert = inert


class Supplied(Entry):
    """JAX's own object where a path has it, and elsewhere ours.

    ``by`` is ``"module:name"`` in `_mirror.adapters`. With ``"module"`` alone, the name is the
    path's last.
    """

    def __init__(self, *paths: str, by: str, names: str = "", advice: str = "") -> None:
        super().__init__(*paths, names=names, advice=advice)
        self.by = by


class Steady(NamedTuple):
    """The calls of an adapted function that every release takes alike, census keywords apart."""

    least: int = 0  # Arguments in all.
    most: int = sys.maxsize  # Arguments by position.
    without: str = ""  # Keywords.
    only_if_measured: bool = False  # No call is, at a path where the census saw no keyword change.
    settled: str = ""  # From this release on, so is any call that has the keyword `once_given`.
    once_given: str = ""


NO_CALL = Steady(most=-1)
EVERY_CALL = Steady()
BY_KEYWORDS = Steady(only_if_measured=True)


class KeepWhile(NamedTuple):
    """`legacy.install` keeps JAX's function while its parameters show its oldest form."""

    is_oldest: Callable[[Mapping[str, Parameter]], bool]


ADAPT, KEEP = "adapt", "keep"


class Adapted(Entry):
    """A name whose signature or behaviour changed, as ``change`` says.

    ``by`` names a function that gets JAX's object, or None if no path has it, and returns what the
    mirror hands out: that object if it takes every call form, or None if nothing can serve.

    ``steady`` tells `migrate` and `check` which calls need no adapter.

    ``legacy`` says what old code gets under `legacy.install`: with `ADAPT` the adapter, and with
    `KEEP` JAX's own object. Keep it where the adapter only brings a later release's behaviour to an
    earlier one. Old code needs none of that, and it would change what a valid call means.
    """

    def __init__(
        self,
        *paths: str,
        by: str,
        change: str,
        steady: Steady,
        legacy: str | KeepWhile,
        names: str = "",
        advice: str = "",
    ) -> None:
        super().__init__(*paths, names=names, advice=advice)
        self.by = by
        self.change = change
        self.steady = steady
        self.legacy = legacy

    def stays_under_install(self, own: Any) -> bool:
        if isinstance(self.legacy, KeepWhile):
            return self.legacy.is_oldest(signature(own).parameters)
        return self.legacy == KEEP


class Gone(Entry):
    """JAX's own object where the path has it, and elsewhere an error with the advice.

    It suits names that are too new for old releases too. Its paths need not be one thing, and
    ``"module.*"`` covers a module and all within it that has no entry of its own.
    """

    def __init__(self, *paths: str, advice: str, names: str = "") -> None:
        super().__init__(*paths, names=names, advice=advice)


class Revived(Gone):
    """Gone for the mirror, since new code should not use it. `legacy` has a stand-in for old code.

    ``revived_by`` is as ``by`` is for `Supplied`, within `legacy.revived`, or is a module of JAX's.
    """

    def __init__(self, *paths: str, revived_by: str, advice: str, names: str = "") -> None:
        super().__init__(*paths, names=names, advice=advice)
        self.revived_by = revived_by


class Inert(Gone):
    """A class of which nothing can be an instance any more.

    `legacy` has an empty one, for annotations, type tests and subclasses that are never used.
    """

    is_inert = True


def is_private(path: str) -> bool:
    return any(part.startswith("_") and not part.endswith("__") for part in path.split("."))
