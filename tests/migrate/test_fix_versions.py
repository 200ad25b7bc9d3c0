import pytest

from .tools import assert_leaves, assert_rewrites

pytestmark = pytest.mark.any_jax


@pytest.mark.parametrize(
    ("statement", "before", "after"),
    [
        ("import jax", "jax.__version__ >= '0.4.16'", "jax.__version_info__ >= (0, 4, 16)"),
        ("import jax as j", '"0.5" > j.__version__', "(0, 5) > j.__version_info__"),
        ("import jax", "jax.__version__ < '1'", "jax.__version_info__ < (1,)"),
        (
            "import jax.numpy",
            "'0.4.2' <= jax.version.__version__ < '0.4.30'",
            "(0, 4, 2) <= jax.version.__version_info__ < (0, 4, 30)",
        ),
        (
            "import jaxlib",
            "jaxlib.__version__ > '0.4.9'",
            "jaxlib.version.__version_info__ > (0, 4, 9)",
        ),
        ("from compat import jax", "jax.__version__ < '0.5'", "jax.__version_info__ < (0, 5)"),
    ],
)
def test_text_becomes_numbers(statement, before, after):
    assert_rewrites(f"{statement}\nx = {before}\n", f"{statement}\nx = {after}\n")
    namespace = {}
    exec(f"{statement}\nx = {after}\n", namespace)
    assert isinstance(namespace["x"], bool)


def test_a_version_under_another_name_is_found():
    assert_rewrites(
        "from jax import __version__ as v\nv < '0.4.16'\n",
        "from jax import __version__ as v\nimport compat\n"
        "compat.jax.__version_info__ < (0, 4, 16)\n",
    )
    assert_rewrites(
        "import jax\nv = jax.lib.__version__\nv < '0.5'\n",
        "import jax\nimport compat\nv = jax.lib.__version__\n"
        "compat.jaxlib.version.__version_info__ < (0, 5)\n",
    )


def test_branches_are_judged_as_they_will_run():
    assert_rewrites(
        "import jax\nif jax.__version__ < '0.4.24':\n    from jax import linear_util\n",
        "import jax\nif jax.__version_info__ < (0, 4, 24):\n    from jax import linear_util\n",
    )


@pytest.mark.parametrize(
    "line",
    [
        "jax.__version__ == '0.4.23'",
        "jax.__version__.startswith('0.4.')",
        "print(jax.__version__, \"jax.__version__ < '0.5'\")",
        "numpy.__version__ < '2.0'",
        "Version(jax.__version__) < Version('0.5')",
        "tuple(map(int, jax.__version__.split('.'))) < (0, 5)",
        "lambda jax: jax.__version__ < '0.5'",
    ],
)
def test_a_sound_or_unrelated_comparison_is_left_alone(line):
    assert_leaves(f"import jax, numpy\nfrom packaging.version import Version\n{line}\n")


@pytest.mark.parametrize(
    "line",
    [
        "jax.__version__ < MINIMUM",
        "jax.__version__ >= '0.4.16.dev1'",
        "jax.__version__[:3] > '0.4'",
        "jax.__version__.split('.') < ['0', '5']",
    ],
)
def test_any_other_ordering_of_text_is_listed(line):
    assert_leaves(f"import jax\n{line}\n", (2, "orders versions as text"))


def test_a_refusal_is_listed_and_the_code_behind_it_is_rewritten():
    assert_rewrites(
        "import jax\nif jax.__version__ > '0.4.23':\n    raise RuntimeError\njax.tree_map\n",
        "import jax\nimport compat\nif jax.__version_info__ > (0, 4, 23):\n"
        "    raise RuntimeError\ncompat.jax.tree_map\n",
        (3, "refuses JAX 0.4.24 to"),
    )
