"""With a range, only what it needs changes, and to JAX's own spelling where one serves."""

import pytest

from compat.migrate import rewrite

pytestmark = pytest.mark.any_jax


@pytest.mark.parametrize(
    ("wanted", "before", "after"),
    [
        (">=0.4.25", "import jax\njax.tree.map", None),
        ("<0.4.24", "import jax\njax.tree_map", None),
        ("all", "import jax\njax.tree.map", "import jax\njax.tree_util.tree_map"),
        ("newest", "import jax\njax.tree_map", "import jax\njax.tree.map"),
        ("all", "import jax as j\nj.tree_leaves(x)", "import jax as j\nj.tree_util.tree_leaves(x)"),
        ("all", "from jax import tree_map", "from jax.tree_util import tree_map"),
        ("newest", "import jax\njax.core.get_aval(x)", "import jax\njax.typeof(x)"),
        (
            ">=0.4.35",
            "import jax\njax.core.Primitive",
            "import jax\nimport jax.extend.core\njax.extend.core.Primitive",
        ),
        (
            ">=0.4.35",
            "from jax import core\ncore.Primitive",
            "import jax.extend.core\njax.extend.core.Primitive",
        ),
        ("all", "import jax\njax.core.Primitive", "import compat\ncompat.jax.core.Primitive"),
        (
            "newest",
            "import jax.numpy as np\nnp.clip(np.product(x), a_min=0)",
            "import jax.numpy as np\nnp.clip(np.prod(x), min=0)",
        ),
        (
            "newest",
            "from jax.experimental.shard_map import shard_map\n"
            "shard_map(f, mesh=m, check_rep=False)",
            "from jax import shard_map\nshard_map(f, mesh=m, check_vma=False)",
        ),
        # Its successor takes these only by keyword.
        (
            "newest",
            "from jax.experimental.shard_map import shard_map\nshard_map(f, m, a, b)",
            "from compat.jax.experimental.shard_map import shard_map\nshard_map(f, m, a, b)",
        ),
        # The name jax is the user's.
        (
            "newest",
            "from jax import core\njax = 1\ncore.Primitive",
            "import compat\njax = 1\ncompat.jax.core.Primitive",
        ),
    ],
)
def test_the_rewrite(wanted, before, after):
    assert rewrite(f"{before}\n", jax=wanted).source == f"{after or before}\n"


@pytest.mark.parametrize(
    ("prefix", "after"),
    [
        ("jax_compat", "import jax_compat\nfrom jax_compat.jax import P\njax_compat.jax.typeof\n"),
        (
            "mylib._compat",
            "import mylib._compat as compat\nfrom mylib._compat.jax import P\ncompat.jax.typeof\n",
        ),
    ],
)
def test_a_prefix_is_written_and_read(prefix, after):
    assert rewrite("import jax\nfrom jax import P\njax.typeof\n", prefix=prefix).source == after
    assert rewrite(after, prefix=prefix).source == after
    assert (
        "jax.mask" in rewrite(f"import {prefix}\n{prefix}.jax.mask", prefix=prefix).notes[0].message
    )


@pytest.mark.parametrize(
    "text",
    [
        "import jax\njax.tree_map(f, x)  # jax-compat: ignore",
        "from jax import tree_map  # jax-compat: ignore",
        "import jax\nf(\n    jax.tree_map,\n)  # jax-compat: ignore",
        "import jax\njax.__version__ < '0.4.16' or jax.mask  # jax-compat: ignore",
        "import numpy\nnumpy.float_  # jax-compat: ignore",
    ],
)
def test_an_ignored_line_is_passed_over(text):
    assert rewrite(text) == rewrite(text, jax="newest") == (text, [])
    marked_in_a_string = text.replace("# jax-compat: ignore", "; '# jax-compat: ignore'")
    assert rewrite(marked_in_a_string).source != marked_in_a_string


@pytest.mark.parametrize(
    ("code", "settled", "before"),
    [
        ("@jax.tree_util.register_dataclass\nclass State: ...", "0.4.36", "0.4.35"),
        ("jax.tree_util.register_dataclass(State)", "0.4.36", "0.4.35"),
        ("jax.nn.softmax(x, where=mask)", "0.4.27", "0.4.26"),
        ("jax.pure_callback(f, x, x, vmap_method='expand_dims')", "0.4.35", "0.4.34"),
    ],
)
def test_a_call_is_left_alone_from_the_release_that_settled_it(code, settled, before):
    text = f"import jax\n{code}\n"
    assert rewrite(text, jax=f">={settled}").source == text
    assert "compat.jax" in rewrite(text, jax=f">={before}").source


def test_a_name_that_the_file_patches_by_its_path_stays_jaxs():
    text = "import jax\nfrom unittest import mock\nwith mock.patch('jax.pure_callback'):\n"
    text += "    jax.pure_callback(f, x, x)\n"
    assert rewrite(text, jax="all").source == text
