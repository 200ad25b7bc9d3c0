"""A timing of compat beside one peer, its target, and its line in the table."""

from __future__ import annotations

from typing import NamedTuple

from ..timing import show
from .catalog import FLOOR, Peer

SCAN_STEP = "Per `scan` step"
NEW_SHAPE = "New shape, under `jit`"
NEW_SHAPE_EAGER = "New shape, eager"
SPARSE = "`sparse.csrmv`"
EVENTS = {rate: f"`event.csrmv` at {rate:.1%}" for rate in (0.001, 0.01, 0.1)}
MEASURES = [SCAN_STEP, NEW_SHAPE, NEW_SHAPE_EAGER, SPARSE, *EVENTS.values()]

# A ratio this near to 1 counts as noise.
LEVEL = 0.9

HEADER = (
    "| Measure | Peer | Version | JAX | compat | Peer's time | Times ahead | Target | Met |\n"
    "|---|---|---|---|---|---|---|---|---|"
)


class Row(NamedTuple):
    peer: Peer
    measure: str
    version: str
    jax: str
    ours: float  # Seconds, as is theirs.
    theirs: float

    @property
    def ahead(self) -> float:
        return self.theirs / self.ours

    @property
    def target(self) -> float | None:
        """How many times ahead compat must be."""
        if self.measure == SCAN_STEP:
            return 40 if self.peer.jax == "newest" and self.peer != FLOOR else LEVEL
        if self.measure not in (NEW_SHAPE, NEW_SHAPE_EAGER):
            return 1
        return 5 if self.peer.compiles_each_shape else None

    def __str__(self) -> str:
        verdict = ["-", "-"]
        if self.target is not None:
            verdict = [f"at least {self.target:g}", "yes" if self.ahead >= self.target else "NO"]
        times = [show(self.ours), show(self.theirs), show_ratio(self.ahead)]
        return line(self.measure, self.peer.label, self.version, self.jax, *times, *verdict)


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def show_ratio(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
