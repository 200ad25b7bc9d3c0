"""Record whether JAX has each name of the table, and what the mirror gives for it."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from compat._mirror.lookup import ABSENT, own
from compat._mirror.outcomes import outcome


def marks(path: str, is_mirrored: str) -> list[str]:
    return ["." if own(path) is ABSENT else "+", outcome(path) if is_mirrored else ""]


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(json.dumps([marks(*each) for each in json.loads(file.read_text())]))
