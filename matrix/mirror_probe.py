"""Record whether JAX has each name of the table, and what the mirror gives for it."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from compat._mirror.lookup import ABSENT, own
from compat._mirror.outcomes import outcome
from compat._names import census
from compat._names.entries import is_private
from compat._names.table import entries

if __name__ == "__main__":
    homes = [path for entry in entries() for path in entry.paths if is_private(path)]
    outcomes = {**dict.fromkeys(homes, ""), **{path: outcome(path) for path in census.mirrored()}}
    marks = {path: ["." if own(path) is ABSENT else "+", mark] for path, mark in outcomes.items()}
    Path(sys.argv[1]).write_text(json.dumps(marks))
