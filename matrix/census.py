"""Take the census of JAX's names on every release, and list those that need a decision."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from packaging.version import Version

from compat._mirror.resolve import implementation_path
from compat._names import census
from compat._names.entries import is_private
from compat._names.table import by_path, children, entries

from .environments import prepare
from .generated import write_from_table
from .probing import Question, ask, kept_answers, run_probe
from .releases import ROOT, load_releases

Probe = dict[str, Any]

# From these releases, a keyword that is still in the signature is there only to raise an error.
_REFUSED_FROM = {
    "0.4.36": "jax.numpy.reshape(newshape=) jax.nn.softmax(initial=) jax.nn.log_softmax(initial=)",
    "0.6.0": "jax.ffi.ffi_call(vectorized=)",
    "0.8.0": """
        jax.numpy.quantile(interpolation=) jax.numpy.nanquantile(interpolation=)
        jax.numpy.percentile(interpolation=) jax.numpy.nanpercentile(interpolation=)
    """,
    "0.10.0": "jax.checkpoint(concrete=) jax.remat(concrete=)",
}


def probe_names(python: Path) -> Probe:
    kept = kept_answers(python, "census_probe")
    if not kept.exists():
        kept.write_text(json.dumps(run_probe(python, "census_probe")))
    return json.loads(kept.read_text())


def merge(probes: Sequence[Probe]) -> Iterator[census.Row]:
    modules = {name for probe in probes for name in probe["modules"]}
    seen = [
        {
            **{n: s for n, s in probe["aliased"].items() if n.rpartition(".")[0] in modules},
            **probe["modules"],
            **probe["names"],
        }
        for probe in probes
    ]
    names = set().union(*seen)
    # A name that any release offers counts wherever it can be imported.
    seen = [{**probe["incidental"], **offered} for probe, offered in zip(probes, seen)]
    for name in names:
        kind = "module" if name in modules else "name"
        yield census.Row(name, kind, "".join(statuses.get(name, ".") for statuses in seen))

    for name in {name for probe in probes for name in probe["methods"]} - names:
        owner = name.rpartition(".")[0]
        marks = [p["methods"].get(name, "." if owner in s else "?") for p, s in zip(probes, seen)]
        if owner in names and "." in marks:
            yield census.Row(name, "method", "".join(marks).replace("?", "."))

    for name in names:
        taken = [probe["keywords"].get(name) for probe in probes]
        for keyword in {keyword for keywords in taken for keyword in keywords or ()}:
            status = "".join("?" if t is None else "+" if keyword in t else "." for t in taken)
            if "." in status:
                yield census.Row(f"{name}({keyword}=)", "keyword", status)


def drop_refused_keywords(rows: dict[str, census.Row], versions: list[str]) -> None:
    for version, names in _REFUSED_FROM.items():
        start = versions.index(version)
        for row in [rows[name] for name in names.split()]:
            status = row.status[:start] + row.status[start:].replace("+", ".")
            rows[row.name] = row._replace(status=status)


def mirror_questions() -> list[Question]:
    """Each path with a digest of what its answer rests on, or with none for a private home."""

    def grounds(path: str) -> str:
        entry = by_path().get(path)
        facts = [repr(entry), *(grounds(f"{path}.{name}") for name in children().get(path, ()))]
        if entry and entry.by:
            module = implementation_path(entry).rpartition(".")[0]
            facts += [entry.by, (ROOT / f"{module.replace('.', '/')}.py").read_text("utf-8")]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    homes = [path for entry in entries() for path in entry.paths if is_private(path)]
    # Homes last: on some releases, a private module of Pallas fails if it is imported first.
    return [(path, grounds(path)) for path in census.mirrored()] + [(path, "") for path in homes]


def keyword_questions(probes: Sequence[Probe], asked: Sequence[Question]) -> list[Question]:
    """Each keyword that some release takes, under any spelling of a name that may be ours."""
    found = []
    for path, grounds in asked:
        entry = by_path().get(path)
        if grounds and entry and entry.by:
            taken = (probe["keywords"].get(each) or () for probe in probes for each in entry.paths)
            found += [(f"{path}({keyword}=)", grounds) for keyword in sorted(set().union(*taken))]
    return found


def note_adapters_keywords(rows: dict[str, census.Row], label: str, marks: str) -> None:
    if label in rows and marks.strip("?"):
        rows[label] = rows[label]._replace(mirror=marks)
    elif marks.strip("?+"):
        rows[label] = census.Row(label, "keyword", "?" * len(marks), marks)


def note_newest(version: str) -> None:
    file = ROOT / "compat/_dispatch/release.py"
    line = f"NEWEST = {Version(version).release}"
    file.write_text(re.sub(r"^NEWEST = \(.*?\)", line, file.read_text(), flags=re.M))


def main() -> None:
    releases = load_releases()
    versions = [release.jax for release in releases]
    with ThreadPoolExecutor(min(2, os.cpu_count() or 1)) as pool:
        pythons = list(pool.map(prepare, releases))
        probes = list(pool.map(probe_names, pythons))
        rows = {row.name: row for row in merge(probes)}
        drop_refused_keywords(rows, versions)
        questions = mirror_questions()
        outcomes = list(pool.map(lambda python: ask(python, "mirror_probe", questions), pythons))
        keywords = keyword_questions(probes, questions)
        taken = list(pool.map(lambda python: ask(python, "keyword_probe", keywords), pythons))
    for question in keywords:
        note_adapters_keywords(rows, question[0], "".join(each[question] for each in taken))
    for path, grounds in questions:
        status, mirror = map("".join, zip(*(found[path, grounds] for found in outcomes)))
        # The table also has names from modules that the first probe does not walk.
        unwalked = census.Row(path, "name" if mirror else "home", status)
        rows[path] = rows.get(path, unwalked)._replace(mirror=mirror)
    census.save(versions, rows.values())
    note_newest(versions[-1])
    write_from_table()

    undecided = census.undecided()
    for name in undecided:
        print(f"{name}: in {census.ranges(rows[name].status)}")
    print(f"{len(rows)} rows on {len(releases)} releases; {len(undecided)} names need a decision.")
    if undecided:
        sys.exit("Give each an entry in compat/_names/table/, then run this again.")


if __name__ == "__main__":
    main()
