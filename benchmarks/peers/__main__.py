"""Run each peer in an environment of its own, and print one table."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from compat.matrix.installer import InstallError, MissingPythonError
from matrix.environments import prepare
from matrix.releases import ROOT, select

from .catalog import PEERS, Peer, select_peers
from .rows import HEADER, MEASURES, Row, line

CHART = "docs/peers.svg"
TIME_LIMIT = 300  # Seconds for one peer.


class PeerError(Exception):
    pass


def run(peer: Peer) -> list[Row]:
    (release,) = select([peer.jax])
    try:
        python = prepare(release, peer.requirements, f"peer-{peer.name}")
    except (MissingPythonError, InstallError) as error:
        raise PeerError(f"did not install:\n{error}") from None
    # No side may find its kernel on disk, and the kernels are for the CPU.
    environment = {
        **os.environ,
        "COMPAT_CACHE_DIR": "",
        "JAX_ENABLE_COMPILATION_CACHE": "false",
        "JAX_PLATFORMS": "cpu",
    }
    with tempfile.TemporaryDirectory() as folder:
        # A file, since a peer may print.
        file = Path(folder) / "rows.json"
        command = [str(python), "-m", "benchmarks.peers.measure", peer.name, str(file)]
        try:
            done = subprocess.run(
                command, cwd=ROOT, env=environment, capture_output=True, timeout=TIME_LIMIT
            )
        except subprocess.TimeoutExpired:
            raise PeerError(f"did not finish in {TIME_LIMIT} s.") from None
        if done.returncode:
            cause = "\n".join(done.stderr.decode(errors="replace").splitlines()[-20:])
            raise PeerError(f"ended with status {done.returncode}:\n{cause}")
        return [Row(peer, *cells) for cells in json.loads(file.read_text())]


def report(rows: list[Row], failures: dict[Peer, str]) -> str:
    lines = [HEADER, *map(str, sorted(rows, key=lambda row: MEASURES.index(row.measure)))]
    for peer in failures:
        jax = select([peer.jax])[0].jax
        lines.append(line("Failed: see below", peer.label, "-", jax, "-", "-", "-", "-", "NO"))
    older = dict.fromkeys(row.peer for row in rows if row.peer.why_older)
    notes = [f"- {peer.label} runs on JAX {peer.jax}: {peer.why_older}." for peer in older]
    notes += [f"- {peer.label} {cause}" for peer, cause in failures.items()]
    return "\n".join([*lines, "", *notes]).rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev peers", description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(peer.name for peer in PEERS))
    parser.add_argument("--chart", action="store_true", help=f"write {CHART}")
    options = parser.parse_args()
    try:
        peers = select_peers(options.names)
    except ValueError as error:
        parser.error(str(error))
    if options.chart and peers != PEERS:
        parser.error("The chart shows every peer. Name none, or leave out --chart.")

    rows: list[Row] = []
    failures: dict[Peer, str] = {}
    for peer in peers:
        print(f"Timing {peer.label}", file=sys.stderr, flush=True)
        try:
            rows += run(peer)
        except PeerError as error:
            failures[peer] = str(error)
    print(f"\n{report(rows, failures)}", flush=True)
    if failures:
        sys.exit("Not every peer ran" + (", so the chart is unchanged." if options.chart else "."))
    if options.chart:
        from .chart import draw

        draw(rows, ROOT / CHART)


if __name__ == "__main__":
    main()
