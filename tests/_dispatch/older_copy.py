"""A copy of compat with some text changed, to which the installed releases look like later ones."""

import shutil

from compat._dispatch import release
from tests.helpers import ROOT

UNKNOWN_JAX = ("_dispatch/release.py", f"NEWEST = {release.NEWEST}", "NEWEST = (0, 4, 0)")


def older_copy(folder, *changes):
    """Make ``library.older`` in the folder. A change is a file, some text and its replacement."""
    older = folder / "library" / "older"
    shutil.copytree(ROOT / "compat", older)
    for file, before, after in changes:
        text = (older / file).read_text()
        assert before in text
        (older / file).write_text(text.replace(before, after))
