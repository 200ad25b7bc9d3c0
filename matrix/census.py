"""Take the census of JAX's names on every release, and list those that need a decision."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from packaging.version import Version

from compat._names import census

from .environments import prepare
from .generated import write_from_table
from .releases import ROOT, load_releases

Probe = dict[str, Any]

# From these releases, a keyword that is still in the signature is there only to raise an error.
_REFUSED_FROM = {
    "0.4.37": "jax.numpy.reshape(newshape=) jax.nn.softmax(initial=) jax.nn.log_softmax(initial=)",
    "0.6.0": "jax.ffi.ffi_call(vectorized=)",
    "0.8.0": """
        jax.numpy.quantile(interpolation=) jax.numpy.nanquantile(interpolation=)
        jax.numpy.percentile(interpolation=) jax.numpy.nanpercentile(interpolation=)
    """,
    "0.10.0": "jax.checkpoint(concrete=) jax.remat(concrete=)",
}


def run_probe(python: Path, module: str) -> Probe:
    environment = {**os.environ, "JAX_PLATFORMS": "cpu"}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "probe.json"
        command = [str(python), "-m", f"matrix.{module}", str(file)]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{module} failed under {python}:\n{done.stderr}")
        return json.loads(file.read_text())


def probe_names(python: Path) -> Probe:
    """A release never changes, so its environment keeps the answer until the probe does."""
    digest = hashlib.sha256((ROOT / "matrix/census_probe.py").read_bytes()).hexdigest()[:16]
    kept = python.parents[1] / f"census-{digest}.json"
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


def note_newest(version: str) -> None:
    file = ROOT / "compat/_dispatch/release.py"
    line = f"NEWEST = {Version(version).release}"
    file.write_text(re.sub(r"^NEWEST = \(.*?\)", line, file.read_text(), flags=re.M))


def main() -> None:
    releases = load_releases()
    versions = [release.jax for release in releases]
    with ThreadPoolExecutor(min(2, os.cpu_count() or 1)) as pool:
        pythons = list(pool.map(prepare, releases))
        rows = {row.name: row for row in merge(list(pool.map(probe_names, pythons)))}
        drop_refused_keywords(rows, versions)
        outcomes = list(pool.map(lambda python: run_probe(python, "mirror_probe"), pythons))
    for path in outcomes[0]:
        status, mirror = map("".join, zip(*(found[path] for found in outcomes)))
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
