"""The `run` command."""

from __future__ import annotations

import argparse

from .. import legacy
from .output import UsageError


def execute(options: argparse.Namespace) -> int:
    words = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not words:
        raise UsageError("Name the script to run.")
    try:
        return legacy.run(
            words[0], words[1:], report=options.report, like=options.like, module=options.module
        )
    except ValueError as error:
        raise UsageError(f"--{error}" if str(error).startswith("like") else str(error)) from None
