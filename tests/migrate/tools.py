import json
import textwrap

from compat.cli import main
from compat.migrate import rewrite

OLD = "import jax\n\ndouble = jax.tree_map(lambda x: 2 * x, [1])\n"
NEW = "import compat\n\ndouble = compat.jax.tree_map(lambda x: 2 * x, [1])\n"


def source(text):
    return textwrap.dedent(text).lstrip("\n")


def assert_rewrites(before, after, *notes):
    """Each note is a line and some words of its message."""
    result = rewrite(source(before))
    assert result.source == source(after)
    assert [note.line for note in result.notes] == [line for line, _ in notes], result.notes
    for note, (_, words) in zip(result.notes, notes):
        assert words in note.message
    assert rewrite(result.source).source == result.source


def assert_leaves(text, *notes):
    assert_rewrites(text, text, *notes)


def command(capsys, *words):
    status = main(list(map(str, words)))
    return status, *capsys.readouterr()


def report(capsys, *words):
    status, out, _ = command(capsys, *words, "--json")
    return status, json.loads(out)
