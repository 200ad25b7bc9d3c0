import importlib.util
import re

import pytest

from tests.helpers import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```", re.M | re.S)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_on_a_page_run_and_print_what_they_say(page, capsys):
    source = "".join(BLOCK.findall(page.read_text("utf-8")))
    if "import pallas" in source and not importlib.util.find_spec("jax.experimental.pallas"):
        pytest.skip("no Pallas")
    exec(compile(source, page.name, "exec"), {"__name__": "__main__"})
    promised = re.findall(r"^print\(.*\)  # (.*)$", source, re.M)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised
