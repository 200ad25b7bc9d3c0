"""The entries for changed results agree with their census, and with the manual."""

import re

import pytest

from compat._names import census_file
from compat._names.behaviour import CHANGED
from compat._names.version_text import numbers
from compat.legacy.code_behind import code_behind
from compat.legacy.like.changes import restorer_of
from tests.helpers import ROOT

pytestmark = pytest.mark.any_jax
each_entry = pytest.mark.parametrize("entry", CHANGED, ids=lambda entry: entry.name)


@each_entry
def test_the_old_result_ends_at_since(entry):
    releases, rows = census_file.read("behaviour/census.tsv")
    count = sum(numbers(release) < numbers(entry.since) for release in releases)
    status = rows[entry.name].status
    assert re.fullmatch(r"!*\++", status[:count])  # The function may be younger than the census.
    assert set(status[count:]) == {"."}


@each_entry
def test_each_path_has_code_and_an_entry_without_paths_watches(entry):
    assert all(restorer_of(entry, path).affects for path in entry.paths.split())
    assert bool(entry.paths) != bool(restorer_of(entry).watches)
    assert entry.paths or not isinstance(code_behind(entry.by), dict)


def test_the_manual_lists_each_change_under_the_right_heading():
    def rows(are_bugs):
        entries = sorted(CHANGED, key=lambda entry: numbers(entry.since))
        is_bug = {each: not (restorer_of(each).old or restorer_of(each).hooks) for each in entries}
        return [(each.since, each.what) for each in entries if is_bug[each] == are_bugs]

    parts = (ROOT / "docs/results.md").read_text().split("## What is only logged")
    listed = [re.findall(r"^\| (0\.[\d.]+) \| (.*) \|$", part, re.M) for part in parts]
    assert listed == [rows(False), rows(True)]
