"""The old operator programs after the migration tool, with neither brainpy nor brainstate."""

import sys

import pytest

from compat.migrate import rewrite
from tests.brainpy.old_programs import EXPECTED, results_of, source_of


@pytest.mark.parametrize("name", EXPECTED)
def test_a_migrated_program_gives_the_results_of_the_original(name, monkeypatch, capfd):
    for package in ("brainpy", "brainstate"):
        monkeypatch.setitem(sys.modules, package, None)
    assert results_of(rewrite(source_of(name)).source) == EXPECTED[name]
    assert capfd.readouterr().err == ""
