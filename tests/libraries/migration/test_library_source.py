"""`migrate` and `check` over the source of five libraries from 2023 and 2024, as installed."""

import ast
import importlib.util
import io
import json
import shutil
import tokenize
import warnings
from collections import Counter

import pytest

from compat.cli import main

# Each library, and a name in it that JAX has since removed.
LIBRARIES = {
    "brainpy": "jax.core.Primitive",
    "equinox": "jax.core.Primitive",
    "flax": "jax.tree_map",
    "haiku": "jax.core.Literal",
    "numpyro": "jax.core.Literal",
}


def run(capsys, *words):
    status = main([*map(str, words), "--json"])
    return status, json.loads(capsys.readouterr().out)


def comments(data):
    tokens = tokenize.tokenize(io.BytesIO(data).readline)
    return sorted(token.string for token in tokens if token.type == tokenize.COMMENT)


def outline(data):
    """Every node but those of imports and expressions, which are all that may change."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        nodes = list(ast.walk(ast.parse(data)))
    statements = (node for node in nodes if isinstance(node, ast.stmt))
    return [type(s) for s in statements if not isinstance(s, (ast.Import, ast.ImportFrom))]


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_output_parses_and_a_second_run_changes_nothing(library, tmp_path, capsys):
    (installed,) = importlib.util.find_spec(library).submodule_search_locations
    root = shutil.copytree(installed, tmp_path / library)
    before = {file: file.read_bytes() for file in root.rglob("*.py")}
    _, old = run(capsys, "check", root)

    status, first = run(capsys, "migrate", "--write", root)
    assert (status, first["failures"]) == (0, [])
    changed = [file for file, data in before.items() if file.read_bytes() != data]
    assert len(changed) >= 5
    for file in changed:
        assert outline(file.read_bytes()) == outline(before[file]), file
        now, then = Counter(comments(file.read_bytes())), Counter(comments(before[file]))
        # An unused import that a doctest or another file may need stays, and is marked.
        assert (then - now, set(now - then) - {"# noqa: F401"}) == ({}, set()), file

    status, second = run(capsys, "migrate", "--check", root)
    assert (status, second["changed"], second["notes"]) == (0, [], first["notes"])

    _, new = run(capsys, "check", root)
    assert LIBRARIES[library] in {finding["name"] for finding in old["findings"]}
    assert LIBRARIES[library] not in {finding["name"] for finding in new["findings"]}
    # Whatever still fails is among the notes.
    noted = {(note["file"], note["line"]) for note in second["notes"]}
    failing = [f for f in new["findings"] if f["kind"] != "operator"]
    assert [f for f in failing if (f["file"], f["line"]) not in noted] == []
