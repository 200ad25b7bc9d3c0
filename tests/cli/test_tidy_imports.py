"""The rewrite leaves no unused or unsorted import, and drops none that is needed."""

import subprocess
import sys

import pytest

from compat.migrate import ruff_order
from tests.migrate.tools import command, source

from .test_migrate import tree

pytestmark = pytest.mark.any_jax

SORTED = source("""
    import os

    import chex
    import jax
    import jax.numpy as jnp
    import numpy as np
    from jax import core, jit, tree_map
    from jax.tree_util import Partial

    from mylib import tools

    print(os, chex, np, jit, tools, Partial, tree_map)
    print(jax.typeof, jnp.trapz, core.Primitive)
""")


def ruff(*options):
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "-q", *options, "mylib/a.py"]
    return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize("flags", ["", "--jax=all", "--jax=newest", "--prefix=mylib._compat"])
@pytest.mark.parametrize("style", ["", "force-sort-within-sections", "force-single-line"])
def test_the_projects_ruff_finds_nothing_new(here, capsys, flags, style):
    table = f"[tool.ruff.lint]\nselect = ['F', 'I']\n{f'isort.{style} = true' * bool(style)}"
    files = {"mylib/a.py": SORTED, "mylib/__init__.py": "", "mylib/_compat/__init__.py": ""}
    tree(here, {"pyproject.toml": table, **files})
    assert ruff("--fix") == ""
    assert command(capsys, "migrate", "--write", ".", *flags.split())[0] == 0
    assert "core.Primitive)" in (here / "mylib/a.py").read_text()
    assert ruff() == ""
    assert command(capsys, "migrate", "--check", ".", *flags.split())[0] == 0


@pytest.mark.parametrize("flags", ["", "--prefix=mylib._compat"])
def test_the_usual_order_needs_no_ruff(here, capsys, monkeypatch, flags):
    monkeypatch.setattr(ruff_order, "_ruff", list)
    tree(here, {"mylib/a.py": SORTED, "mylib/__init__.py": "", "mylib/_compat/__init__.py": ""})
    assert command(capsys, "migrate", "--write", ".", *flags.split())[2].startswith("Rewrote mylib")
    assert ruff("--select=F,I") == ""


def test_compat_never_goes_before_a_module_that_may_set_jax_up(here, capsys):
    tree(here, {"config.py": "", "a.py": "import config\nimport jax\n\njax.tree_map(jax.jit)\n"})
    command(capsys, "migrate", "--write", ".")
    assert (here / "a.py").read_text().startswith("import config\nimport jax\nimport compat\n")


@pytest.mark.parametrize(
    ("other", "more"),
    [
        ("from a import *", ""),
        ("from a import (\n    f,\n    jax,\n)", ""),
        ("import a as b\nb.jax.jit", ""),
        ("mock.patch('a.jax')", ""),
        ("", '"""\n>>> jax.jit(f)\n"""\n'),
    ],
)
def test_an_import_that_something_else_needs_stays(here, capsys, other, more):
    tree(here, {"a.py": f"import jax\n\nf = jax.tree_map\n{more}", "b.py": other})
    command(capsys, "migrate", "--write", ".")
    assert (here / "a.py").read_text().startswith("import compat\nimport jax  # noqa: F401\n")


@pytest.mark.parametrize(
    ("statement", "name"),
    [("import jax.extend.core", "jax.extend"), ("import jax.extend as jex", "jex")],
)
def test_an_import_stays_if_it_loads_a_submodule_for_another_file(here, capsys, statement, name):
    (here / "a.py").write_text(f"{statement}\n\njit_p = {name}.core.primitives.jit_p\n")
    (here / "b.py").write_text("import jax\n\np = jax.extend.core.Primitive('p')\n")
    command(capsys, "migrate", "--write", "--jax", ">=0.4.35", ".")
    assert f"{statement}  # noqa: F401" in (here / "a.py").read_text()
