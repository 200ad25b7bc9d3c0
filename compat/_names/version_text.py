"""Reading a version's numbers from its text."""

from __future__ import annotations

import re

_NUMBERS = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})*")


def numbers(text: str, *, alone: bool = False) -> tuple[int, ...] | None:
    """Return the numbers that the text starts with. With ``alone``, nothing may follow them."""
    found = _NUMBERS.fullmatch(text) if alone else _NUMBERS.match(text)
    return tuple(map(int, found[0].split("."))) if found else None
