"""The peers, and the release on which each one runs."""

from __future__ import annotations

from typing import NamedTuple

# Either count makes a scan last milliseconds, which hides the cost of starting it.
NATIVE_STEPS = 100_000
PYTHON_STEPS = 1_000


class Peer(NamedTuple):
    name: str  # Also the name of its adapter.
    label: str
    package: str | None  # The distribution whose version is reported.
    steps: int
    requirements: tuple[str, ...] = ()
    jax: str = "newest"  # As in releases.tsv.
    why_older: str = ""
    # Only against these is there a target for the first result at a new shape.
    compiles_each_shape: bool = False


FLOOR = Peer("cpp", "C++ handler", None, NATIVE_STEPS)

PEERS = [
    Peer("pure_callback", "jax.pure_callback", "jax", PYTHON_STEPS),
    Peer("buffer_callback", "buffer_callback", "jax", PYTHON_STEPS),
    Peer("brainevent", "brainevent", "brainevent", PYTHON_STEPS, ("brainevent==0.4.2",)),
    Peer("jaxbind", "jaxbind", "jaxbind", PYTHON_STEPS, ("jaxbind==1.3.1",)),
    FLOOR,
    Peer(
        "numba4jax",
        "numba4jax",
        "numba4jax",
        NATIVE_STEPS,
        ("numba4jax==0.0.14",),
        jax="0.4.38",
        why_older="it requires jax<0.5",
        compiles_each_shape=True,
    ),
    Peer(
        "brainstate",
        "brainstate",
        "brainstate",
        NATIVE_STEPS,
        # With the brainunit of its time.
        ("brainstate==0.1.0.post20241125", "brainunit==0.0.3"),
        jax="0.4.35",
        why_older="that is the JAX of its time, and it does not import on the newest",
        compiles_each_shape=True,
    ),
    Peer(
        "brainpy",
        "brainpy",
        "brainpy",
        NATIVE_STEPS,
        ("brainpy==2.6.0", "brainpylib==0.2.6", "taichi==1.7.0"),
        jax="0.4.23",
        why_older="part of its numba interface refuses any later release",
        compiles_each_shape=True,
    ),
]


def select_peers(names: list[str]) -> list[Peer]:
    """Return the peers with these names, or all if none is named."""
    known = [peer.name for peer in PEERS]
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"No peer is called {', '.join(unknown)}. Choose from {', '.join(known)}.")
    return [peer for peer in PEERS if peer.name in names or not names]
