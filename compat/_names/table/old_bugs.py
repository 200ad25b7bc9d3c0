"""The functions that some releases get plainly wrong."""

from ..entries import KEEP, NO_CALL, Adapted

# Each with its `Changed` entry, and what the mirror's does.
_BUGS = [
    ("jax.numpy.sort_complex", "sort_complex's axis", "Sorts along the last axis."),
    ("jax.numpy.packbits", "negative bits", "Takes a negative number as a set bit."),
    ("jax.scipy.special.gamma", "sign of gamma", "Has the right sign at negative numbers."),
    ("jax.scipy.special.ndtri", "quantiles beyond 0 and 1", "Gives NaN outside [0, 1]."),
]

MENDED = {path: bug for path, bug, _ in _BUGS}
ENTRIES = [
    Adapted(path, by="old_bugs", change=change, steady=NO_CALL, legacy=KEEP)
    for path, _, change in _BUGS
]
