import json

import pytest

from .tools import command, report

pytestmark = pytest.mark.any_jax


def notebook(*cells, language="python", as_lines=True):
    """A cell that starts with "md:" is Markdown."""
    return {
        "cells": [
            {
                "cell_type": "markdown" if text.startswith("md:") else "code",
                "outputs": [{"text": ["jax.tree_map é\n"], "source": 1e-07}],
                "source": text.splitlines(keepends=True) if as_lines else text,
            }
            for text in cells
        ],
        "metadata": {"kernelspec": {"language": language}},
        "nbformat": 4,
    }


CELLS = [
    ("md: jax.tree_map", None),
    ("%matplotlib inline\n!pip install jax \\\n  don't\nimport jax", "{}\nimport compat"),
    ("", None),
    ("files = !ls\njax.jit?\nif files:\n    %cd ..\n    jax.tree_map(f, 'é')\n", "tree_map"),
    ("%%bash\necho jax.tree_map", None),
    ("%%time\n%timeit -n 10 jax.tree_map(f, x)\ny = (5\n% 2)", "tree_map"),
    ("pip install numba", None),
    ("import brainpy.math as bm", ""),
    ("await f(bm.defjvp)", "await f(compat.brainpy.defjvp)"),
]


def rewritten(before, after):
    if after == "tree_map":
        return before.replace("jax.tree_map", "compat.jax.tree_map")
    return before if after is None else after.format(before)


@pytest.mark.parametrize(
    "save",
    [
        lambda cells: json.dumps(notebook(*cells), indent=1, ensure_ascii=False) + "\n",
        lambda cells: json.dumps(notebook(*cells), indent="\t").replace("\n", "\r\n"),
        lambda cells: "\ufeff" + json.dumps(notebook(*cells), separators=(",", ":")),
        lambda cells: json.dumps(notebook(*cells, as_lines=False), indent=2),
    ],
    ids=["jupyter", "crlf and tabs", "bom and no spaces", "source as text"],
)
def test_only_the_code_of_changed_cells_changes(here, capsys, save):
    file = here / "a.ipynb"
    file.write_bytes(save([before for before, _ in CELLS]).encode())
    assert command(capsys, "migrate", "--write", ".")[0] == 0
    assert file.read_bytes().decode() == save([rewritten(*cell) for cell in CELLS])
    assert command(capsys, "migrate", "--check", ".")[0] == 0


@pytest.mark.parametrize(
    "cell",
    [
        "best = %timeit -o jax.tree_map(f, x)",
        "%time for x in xs: jax.tree_map(f, x)\n%time jax.tree_map(f,\n  x)",
        "if a:\n    %time for x in xs: jax.tree_map(f, x)\n    b = 1",
        "%%timeit y = jax.tree_map(f, x)\ny",
        "%%timeit -n 10\njax.tree_map(f, x)",
        "  if a:\n      jax.tree_map(f, x)\n\n  !ls",
        "%matplotlib inline\nprint('%d ('  # it's (\n  %len(jax.tree_map(f, x)))",
        "!ls\r\ns = '%s' \\\r\n  %jax.tree_map(f, x)",
        '!echo (\ns = """\n%d"""; jax.tree_map',
        "mkdir out\ncat a.txt\nrun -= jax.tree_map(f, x)",
    ],
)
def test_code_among_magics_is_seen(here, capsys, cell):
    file = here / "a.ipynb"
    file.write_text(json.dumps(notebook("import jax", cell)))
    assert report(capsys, "check", ".")[1]["runs_on"][-1] == "0.5.3"
    assert command(capsys, "migrate", "--write", ".")[0] == 0
    expected = notebook("import jax\nimport compat", rewritten(cell, "tree_map"))
    assert json.loads(file.read_text()) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            ["import jax", "from google.colab import drive", "jax.tree_map"],
            ["import jax\nimport compat", "from google.colab import drive", "compat.jax.tree_map"],
        ),
        (["jax.tree_map", "import jax"], ["compat.jax.tree_map", "import jax\nimport compat"]),
        (
            ["  import jax\n  from jax import (\n    jit,\n    tree_map,\n  )\n  jax.tree_leaves"],
            [
                "  import jax\n  from jax import (\n    jit,\n  )\n"
                "  from compat.jax import (\n    tree_map,\n  )\n"
                "  import compat\n  compat.jax.tree_leaves"
            ],
        ),
    ],
    ids=["a cell that may be skipped", "cells out of order", "an indented cell"],
)
def test_new_imports_go_in_the_cell_of_the_old(here, capsys, before, after):
    file = here / "a.ipynb"
    file.write_text(json.dumps(notebook(*before)))
    command(capsys, "migrate", "--write", ".")
    assert json.loads(file.read_text()) == notebook(*after)
    assert command(capsys, "migrate", "--check", ".")[0] == 0


def test_findings_give_the_cell_and_its_line(here, capsys):
    cells = notebook("md: title", "import jax", "%env A=1\njax.experimental.loops")
    (here / "a.ipynb").write_text(json.dumps(cells))
    assert "a.ipynb:cell 3:2: jax.experimental.loops" in command(capsys, "migrate", ".")[2]
    (finding,) = report(capsys, "check", ".")[1]["findings"]
    assert (finding["cell"], finding["line"]) == (3, 2)


def test_an_import_that_a_magic_uses_stays(here, capsys):
    cells = notebook("import brainpy.math as bm\nbm.defjvp", "%prun bm.ones(1)")
    (here / "a.ipynb").write_text(json.dumps(cells))
    command(capsys, "migrate", "--write", ".")
    assert "import brainpy.math as bm\\n" in (here / "a.ipynb").read_text()


def test_a_notebook_in_another_language_is_left_alone(here, capsys):
    (here / "a.ipynb").write_text(json.dumps(notebook("x <- jax$tree_map", language="R")))
    assert command(capsys, "migrate", "--check", ".")[0] == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            json.dumps(notebook("from jax import tree_map", "x = 1\ndef")),
            "a.ipynb:cell 2:2: Python",
        ),
        ('{"cells": [', "not a notebook"),
        ('{"worksheets": []}', "not a notebook"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "not a notebook"),
        ("[" * 100_000, "not a notebook"),
        ("", "not a notebook"),
    ],
    ids=range(6),
)
def test_a_broken_notebook_is_reported_and_left_alone(here, capsys, text, words):
    (here / "a.ipynb").write_text(text)
    status, _, err = command(capsys, "migrate", "--write", ".")
    assert (status, (here / "a.ipynb").read_text()) == (3, text)
    assert words in err
