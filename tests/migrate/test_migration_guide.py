import re

import pytest

from tests.helpers import ROOT

from .tools import command

pytestmark = pytest.mark.any_jax


def test_the_guide_shows_what_the_commands_print(here, capsys):
    page = (ROOT / "docs/migrating.md").read_text("utf-8")
    (here / "model.py").write_text(re.search(r"```py\n(.*?)```", page, re.S)[1])
    sessions = re.findall(r"```console\n\$ python -m compat (.*?)\n(.*?)```", page, re.S)
    assert len(sessions) == 2
    for words, shown in sessions:
        _, out, err = command(capsys, *words.split())
        assert without_newest(out + err) == without_newest(shown)


def without_newest(text):
    """So that a new release does not date the page."""
    return re.sub(r" to [\d.]+\d", " to", text)
