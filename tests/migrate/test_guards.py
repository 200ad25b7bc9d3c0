"""A guard and the code under it are rewritten together, or not at all."""

import pytest

from compat.migrate import SourceError, fix_names, rewrite, support
from compat.migrate.checker import check, runs_on

from .tools import assert_leaves, assert_rewrites

pytestmark = pytest.mark.any_jax


def test_a_guard_that_the_mirror_would_answer_otherwise_stays():
    assert_leaves(
        """
        import jax
        if hasattr(jax.tree, "reduce_associative"):
            largest = jax.tree.reduce_associative(max, [1, 2])
        """,
        (2, "the mirror would answer otherwise"),
    )
    assert_leaves("from jax import tree\nNAMES = dir(tree)\n", (1, "would answer otherwise"))


def test_a_guard_that_it_would_answer_alike_moves_with_its_use():
    assert_rewrites(
        """
        import jax
        if hasattr(jax.tree, "map"):
            jax.tree.map(abs, [1])
        """,
        """
        import jax
        import compat
        if hasattr(compat.jax.tree, "map"):
            compat.jax.tree.map(abs, [1])
        """,
    )


READ = [
    "if getattr(jax, 'shard_map', None):\n    jax.shard_map",
    "new = getattr(jax, 'shard_map', None)\nif new is not None:\n    jax.shard_map",
    "try:\n    from jax import P\nexcept ImportError:\n    P = None\nif P is not None:\n    jax.P",
    "if 'shard_map' in dir(jax):\n    jax.shard_map",
    "import inspect\nif 'batch_size' in inspect.signature(jax.lax.map).parameters:\n"
    "    jax.lax.map(f, x, batch_size=2)",
    "if u.parse_version(jax.__version__) >= u.parse_version('0.7'):\n    jax.P",
    "def test(self):\n    if not hasattr(jax, 'P'):\n        self.skipTest('old')\n    jax.P",
    "@pytest.mark.skipif(not hasattr(jax, 'P'), reason='old')\ndef test():\n    jax.P",
    "import compat\nif compat.supports('jax.lax.ragged_dot'):\n    compat.jax.lax.ragged_dot",
]
UNREAD = [
    "from .flags import HAS_P\nif HAS_P:\n    jax.P",
    "from .util import jax_version\nif jax_version() > (0, 7):\n    jax.P",
    "def is_new():\n    return later(jax.__version__)\nif is_new():\n    jax.P",
    "if hasattr(aval, 'to_tangent_aval'):\n    pass\nelse:\n    jax.core.raise_to_shaped(aval)",
    "if all(hasattr(jax, name) for name in names):\n    jax.P",
    "def _new():\n    return jax.P\nif hasattr(jax, 'P'):\n    _new()",
    "try:\n    from jax._src.new import thing\nexcept ImportError:\n    from jax import tree_map",
]


@pytest.mark.parametrize("text", READ)
def test_a_guard_that_can_be_read_needs_nothing(text):
    text = f"import jax\n{text}\n"
    assert [each for each in check(text) if each.kind != "caught"] == []
    assert rewrite(text).source == text


@pytest.mark.parametrize("text", UNREAD)
def test_a_line_under_a_guard_that_cannot_be_read_is_a_warning(text):
    text = f"import jax\n{text}\n"
    findings = [each for each in check(text) if each.kind != "private"]
    assert [(each.kind, each.excludes) for each in findings] == [("guarded", 0)]
    result = rewrite(text)
    assert result.source == text
    assert "guard that cannot be read" in result.notes[-1].message


@pytest.mark.parametrize(
    "test", ["training", "hasattr(x, 'shape')", "f(x, jax.numpy)", "x is None"]
)
def test_another_condition_is_no_guard(test):
    text = f"import jax\nif {test}:\n    jax.P\n"
    assert support.listed(runs_on(check(text)))[0] == "0.7.0"
    assert "compat.jax.P" in rewrite(text).source


def test_a_rewrite_that_would_lose_a_release_is_refused(monkeypatch):
    monkeypatch.setattr(fix_names, "answers_differ", lambda *_: False)
    text = "import jax\nif hasattr(jax.tree, 'broadcast'):\n    jax.tree.broadcast\n"
    monkeypatch.setattr(fix_names._Names, "_gains", lambda _, use: use.path == "jax.tree")
    with pytest.raises(SourceError, match=r"would lose JAX 0\.4\.25 to .*broadcast is missing"):
        rewrite(text)


def test_a_rewrite_that_does_not_settle_is_refused(monkeypatch):
    monkeypatch.setattr(fix_names, "fix_names", lambda plan, uses: plan.splice(0, 0, "\n"))
    with pytest.raises(SourceError, match="does not settle"):
        rewrite("import jax\n")
