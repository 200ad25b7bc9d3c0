"""Which release has which name, as `nox -s census` measured it on real installs.

A status has one character per release: ``+`` present, ``w`` warns, ``.`` gone. For a keyword,
``?`` means that the function is absent or takes any keyword, and the mirror's column speaks of our
adapter: ``u`` if it takes the keyword only as None, and ``?`` where there is no adapter.

A row is a "module", a "name", a "method" of a class, a "keyword" as in ``jax.jit(inline=)``, or a
"home": a private path of an entry. The file has what the mirror gives only where the table cannot
foretell that, so a `Moved` or `Gone` entry takes effect with no new census.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import census_file
from .census_file import Row as Row
from .entries import Gone, Moved, Supplied
from .table import by_path, children, entries, entry_for

_FILE = Path(__file__).with_name("census.tsv")

# Each name in these modules, and in the modules within those that end in ".*", must be decided.
_SCOPE = """
    jax jax.abstract_arrays jax.api_util jax.core jax.dtypes jax.experimental
    jax.experimental.host_callback jax.experimental.pallas.* jax.experimental.pjit
    jax.experimental.shard_map jax.extend.* jax.ffi jax.interpreters.* jax.lax.* jax.lib.*
    jax.linear_util jax.numpy.* jax.random jax.sharding jax.tree jax.tree_util jax.util
    jaxlib.hlo_helpers
"""


@functools.cache
def _load() -> tuple[list[str], dict[str, Row]]:
    return census_file.read("census.tsv")


def render(versions: Sequence[str], found: Iterable[Row]) -> str:
    measured = {row.name: row for row in found}
    kept = [
        row._replace(mirror="") if row.mirror == _foretold(name, measured) else row
        for name, row in measured.items()
    ]
    return census_file.render(versions, kept)


def save(versions: Sequence[str], found: Iterable[Row]) -> None:
    _FILE.write_text(render(versions, found), encoding="utf-8")
    for cached in (_load, details, rows, works):
        cached.cache_clear()


def releases() -> list[str]:
    return _load()[0]


@functools.cache
def details() -> dict[str, Row]:
    stored = _load()[1]
    found = {name: row for name, row in stored.items() if row.kind != "home"}
    for name in found.keys() & mirrored():
        found[name] = found[name]._replace(mirror=_through_mirror(name, stored))
    return found


def _through_mirror(name: str, stored: Mapping[str, Row]) -> str:
    return stored[name].mirror or _foretold(name, stored)


def _foretold(name: str, stored: Mapping[str, Row]) -> str:
    """What the mirror gives if no adapter has a say. A path with no row counts as absent."""
    entry = by_path().get(name)
    paths = entry.paths if entry and not isinstance(entry, Gone) else (name,)
    homes = [stored[path].status for path in paths if path in stored]
    inner = (f"{name}.{child}" for child in children().get(name, ()))
    held = [_through_mirror(path, stored) for path in inner if path in stored]
    return _combine(tuple(homes), tuple(held), "s" if isinstance(entry, Supplied) else ".")


@functools.cache
def _combine(homes: tuple[str, ...], held: tuple[str, ...], otherwise: str) -> str:
    def mark(release: int) -> str:
        if any(status[release] != "." for status in homes):
            return "+"
        return "s" if any(status[release] != "." for status in held) else otherwise

    return "".join(map(mark, range(len(homes[0]))))


def is_measured(name: str) -> bool:
    """Whether a census has seen every path that the mirror may take for a name."""
    entry, stored = by_path().get(name), _load()[1]
    paths = entry.paths if isinstance(entry, Moved) else (name,)
    inner = (f"{name}.{child}" for child in children().get(name, ()))
    return all(path in stored for path in paths) and all(map(is_measured, inner))


@functools.cache
def rows() -> dict[str, str]:
    """Each name's status in JAX itself."""
    return {name: row.status for name, row in details().items()}


@functools.cache
def works() -> dict[str, str]:
    """Each name's status through the mirror. That of a keyword or method is JAX's own."""
    plain = str.maketrans("ws", "++")
    return {
        name: (row.status if row.kind == "keyword" else row.mirror or row.status).translate(plain)
        for name, row in details().items()
    }


def mirrored() -> list[str]:
    """The names on which the mirror may differ from JAX: those in the table, and their modules."""
    spellings = {path for entry in entries() for path in entry.spellings if "*" not in path}
    modules = {path.rsplit(".", n)[0] for path in spellings for n in range(1, path.count("."))}
    return sorted(spellings | modules)


def is_in_scope(name: str) -> bool:
    module = name.rpartition(".")[0]
    return any(
        f"{module}.".startswith(scope[:-1]) if scope.endswith("*") else module == scope
        for scope in _SCOPE.split()
    )


def undecided() -> list[str]:
    """The names that some release lacks, and of which the table says nothing."""
    decided = set(mirrored())
    return [
        name
        for name, row in details().items()
        if row.kind in ("module", "name") and "." in row.status and is_in_scope(name)
        if name not in decided and entry_for(name) is None
    ]


def ranges(status: str, marks: str = "+ws") -> str:
    """Name the releases whose character is among the marks, as in "0.4.13 to 0.5.3, 0.7.0"."""
    groups = itertools.groupby(zip(releases(), status), lambda pair: pair[1] in marks)
    runs = [[release for release, _ in run] for chosen, run in groups if chosen]
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)
