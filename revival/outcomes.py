"""How one step or one test went."""

from __future__ import annotations

from typing import NamedTuple

RIGHT = "right"
LOGGED = "logged"  # Other numbers without --like, and a logged line that says so.
ERROR = "error"
DIFFERS = "differs"  # Other numbers, despite --like.
SILENT = "silent"  # Other numbers without --like, and no logged line.

# Wrong numbers with no word are worse than an error.
RANKS = {RIGHT: 3, LOGGED: 2, ERROR: 1, DIFFERS: 0, SILENT: 0}


class Outcome(NamedTuple):
    status: str
    summary: str = ""
    detail: str = ""  # For --verbose.
