"""What the census says of a dotted path. A set of releases is an int, with a bit for each."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable
from typing import NamedTuple

from .._names import census, history
from .._names.entries import Gone, Moved, Supplied, is_private
from .._names.table import ancient, by_path, children, entry_for
from . import settings

PACKAGE = "compat"
MIRROR = f"{PACKAGE}."


class Standing(NamedTuple):
    """The releases that lack a name, and those on which it warns."""

    name: str
    absent: int = 0
    warns: int = 0
    only_unset: int = 0  # Those that take a keyword only as None or False.


@functools.cache
def every() -> int:
    return (1 << len(census.releases())) - 1


def union(sets: Iterable[int]) -> int:
    return functools.reduce(operator.or_, sets, 0)


def after(release: str) -> int:
    return every() & -(2 << census.releases().index(release))


def bits(releases: Iterable[str]) -> int:
    return union(1 << census.releases().index(release) for release in releases)


@functools.cache
def marked(status: str, marks: str) -> int:
    return sum(1 << index for index, mark in enumerate(status) if mark in marks)


def listed(releases: int) -> list[str]:
    return [release for index, release in enumerate(census.releases()) if releases >> index & 1]


def describe(releases: int) -> str:
    return census.ranges("".join(".+"[releases >> i & 1] for i in range(every().bit_length())))


def is_jax(path: str) -> bool:
    """Whether a path is in JAX, or in our mirror of it."""
    return path.removeprefix(MIRROR).partition(".")[0] in ("jax", "jaxlib")


def is_known(path: str) -> bool:
    return path.removeprefix(MIRROR) in census.rows()


def is_judged(path: str) -> bool:
    """Whether the census can tell which releases have the whole of a path."""
    name = path.removeprefix(MIRROR)
    member = settings.member_of(name)
    is_setting = bool(settings.status(member)) and name.endswith(f".{member}")
    return is_setting or (is_jax(path) and standing(path).name == name)


def is_module(path: str) -> bool:
    row = census.details().get(path.removeprefix(MIRROR))
    return path not in history.OBJECT_MODULES and row is not None and row.kind == "module"


@functools.cache
def _holders() -> set[str]:
    """The modules whose every public name is in the census."""
    rows = census.details()
    seen = (name for name, row in rows.items() if row.kind == "name" and row.status.strip("."))
    # Of jaxlib's submodules, the census has only those that the table speaks of.
    found = {name.rpartition(".")[0] for name in seen} - {"jaxlib"}
    return {name for name in found if name in rows and rows[name].kind == "module"}


@functools.cache
def _ancient_private() -> set[str]:
    """The private names, in public modules, that were gone before the census starts."""
    paths = (path for entry in ancient.ENTRIES for path in entry.paths if is_private(path))
    return {path for path in paths if not is_private(path.rpartition(".")[0])}


def _is_beyond_ours(path: str) -> bool:
    """For a path with no row: if no release has its module, ours holds only the table's names."""
    module = "" if is_private(path) else path.rpartition(".")[0]
    is_made_up = module in children() and module not in by_path() and module.startswith("jax.")
    return is_made_up and not census.rows().get(module, "+").strip(".")


@functools.cache
def _own() -> dict[str, str]:
    """Each name's status in JAX. Most of jaxlib is in the census only through the mirror."""
    rows = census.details().values()
    unseen = (row for row in rows if row.name.startswith("jaxlib.") and not row.status.strip("."))
    return census.rows() | {row.name: row.mirror.replace("s", ".") for row in unseen if row.mirror}


@functools.cache
def names_in(module: str) -> frozenset[str]:
    parts = (name.rpartition(".") for name in census.rows())
    return frozenset(name for parent, _, name in parts if parent == module)


@functools.cache
def standing(path: str) -> Standing:
    """Judge a path by the longest part of it that the census knows."""
    name = path.removeprefix(MIRROR)
    is_mirrored = name != path
    if status := settings.status(member := settings.member_of(name)):
        return Standing(f"{settings.CONFIG}.{member}", marked(status, "."))
    rows = census.works() if is_mirrored else _own()
    parts = name.split(".")
    found = Standing(parts[0])
    for count in range(2, len(parts) + 1):
        parent, part = ".".join(parts[: count - 1]), ".".join(parts[:count])
        if part in rows:
            absent, warns = marked(rows[part], "."), marked(rows[part], "w")
            if is_mirrored and census.details()[part].kind == "method":
                # An adapter may supply the methods that JAX's class has lost.
                absent = found.absent | absent & ~supplied(parent)
            found = Standing(part, absent, warns | found.warns & ~absent)
        elif parent in _holders() and is_module(parent) and not is_private(part):
            return found if part.endswith("__") else Standing(part, every())
        elif _is_beyond_ours(part) if is_mirrored else part in _ancient_private():
            return Standing(part, every())
        else:
            break
    return found


@functools.cache
def keyword_standing(function: str, keyword: str) -> Standing:
    name = function.removeprefix(MIRROR)
    label = f"{name}({keyword}=)"
    status = census.rows().get(label, "")
    if name == function:
        return Standing(label, marked(status, "."))
    absent = marked(status, ".")
    entry = by_path().get(name)
    for other in entry.spellings if entry else ():
        # Where this spelling is absent, the mirror hands out another's function.
        lacking = marked(census.rows().get(f"{other}({keyword}=)", ""), ".")
        absent |= lacking & standing(name).absent
    # The census stores an adapter's marks only where they are not JAX's.
    ours = getattr(census.details().get(label), "mirror", "") or status
    return Standing(
        label, absent & ~supplied(name) | marked(ours, "."), only_unset=marked(ours, "u")
    )


def has_ever_taken(function: str, keyword: str) -> bool:
    """Whether some release, and not all, takes a keyword under any spelling of a function."""
    entry = by_path().get(function)
    paths = entry.paths if entry else [function]
    return any(census.rows().get(f"{path}({keyword}=)", "").strip("?") for path in paths)


def supplied(name: str) -> int:
    """The releases on which the mirror hands out an adapter of ours."""
    row = census.details().get(name)
    return marked(row.mirror, "s") if row else 0


def mirror_differs(path: str) -> int:
    """The releases on which JAX and the mirror disagree on whether there is such a name."""
    return standing(path).absent ^ standing(MIRROR + path).absent


@functools.cache
def mirror_adds_to(module: str) -> int:
    """The releases on which the mirror has more names in a module than JAX has."""
    inner = (f"{module}.{name}" for name in children().get(module, ()))
    return union(mirror_differs(path) | mirror_adds_to(path) for path in inner)


def is_in_table(name: str) -> bool:
    return not isinstance(by_path().get(name), (Gone, type(None)))


def advice(name: str) -> str:
    if settings.status(member := settings.member_of(name)):
        return settings.advice(member)
    entry = entry_for(name.partition("(")[0])
    return entry.advice if entry and "(" not in name else ""


def stand_in(path: str) -> str:
    """Return the path at which the mirror serves a private name on every release, if it does."""
    entry = by_path().get(path)
    if entry is None or isinstance(entry, Gone):
        return ""
    if not entry.spellings:
        return path
    name = path.rpartition(".")[2]
    spellings = sorted(entry.spellings, key=lambda spelling: not spelling.endswith(f".{name}"))
    return next((s for s in spellings if is_known(s) and not standing(MIRROR + s).absent), "")


def has_changed(path: str) -> bool:
    """Whether the table shows that a private name has moved, gone or changed on some release."""
    entry = by_path()[path]
    return not isinstance(entry, Moved) or sum(map(is_private, entry.paths)) > 1


def are_alike(paths: set[str]) -> bool:
    """Whether the paths are spellings of one thing."""
    names = {path.removeprefix(MIRROR) for path in paths}
    entries = {by_path().get(name) for name in names}
    return len(names) == 1 or (len(entries) == 1 and isinstance(entries.pop(), (Moved, Supplied)))


def absence(name: str, releases: int) -> str:
    function, _, keyword = name.partition("(")
    if keyword:
        return f"{function} takes no keyword {keyword[:-2]} on JAX {describe(releases)}."
    if settings.is_option(member := settings.member_of(name)):
        return f"jax.config has no option {member} on JAX {describe(releases)}."
    if not (is_known(name) or name in _ancient_private() or settings.status(member)):
        return f"{name} is not a public name of any JAX from {census.releases()[0]} on."
    return f"{name} is missing on JAX {describe(releases)}."


def private_warning(path: str) -> str:
    return f"{path} is private, so any release may lack it. Use a public name."
