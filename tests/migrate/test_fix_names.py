"""Moved JAX names under every alias and import form, and the near misses of each."""

import pytest

from compat._names import census
from compat._names.entries import Gone
from compat._names.table import entries
from compat.migrate import rewrite
from compat.migrate.checker import check
from compat.migrate.support import standing

from .tools import assert_leaves, assert_rewrites

pytestmark = pytest.mark.any_jax


@pytest.mark.parametrize(
    ("statement", "use", "path"),
    [
        ("import jax", "jax.core.Primitive", "jax.core.Primitive"),
        ("import jax as j", "j.tree_map", "jax.tree_map"),
        ("import jax.numpy", "jax.tree_map", "jax.tree_map"),
        ("import jax.numpy as np", "np.trapz", "jax.numpy.trapz"),
        ("import os, jax.core as c", "c.Primitive.__name__", "jax.core.Primitive.__name__"),
        ("from jax import core", "core.Primitive", "jax.core.Primitive"),
        ("from jax import numpy as np, lax", "np.trapezoid", "jax.numpy.trapezoid"),
        ("from jax.core import *", "Primitive", "jax.core.Primitive"),
        ("from jax import *", "core.Primitive", "jax.core.Primitive"),
        ("import jax", "jax.tree.map", "jax.tree.map"),
        ("import jax", "jax.numpy.clip(x, a_min=0)", "jax.numpy.clip(x, a_min=0)"),
        ("from jax.numpy import clip", "clip(x, min=0)", "jax.numpy.clip(x, min=0)"),
    ],
)
def test_a_name_is_found_under_any_alias(statement, use, path):
    assert_rewrites(f"{statement}\ny = {use}\n", f"{statement}\nimport compat\ny = compat.{path}\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from jax.core import Primitive", "from compat.jax.core import Primitive"),
        (
            "from jax.extend.core import Primitive as P",
            "from compat.jax.extend.core import Primitive as P",
        ),
        ("from jax import linear_util as lu", "from compat.jax import linear_util as lu"),
        ("import jax.linear_util as lu, os", "import compat.jax.linear_util as lu, os"),
        ("from jax.linear_util import *", "from compat.jax.linear_util import *"),
        (
            "from jax import jit, tree_map, vmap",
            "from jax import jit, vmap\nfrom compat.jax import tree_map",
        ),
        (
            "from jax import (tree_map, jit)",
            "from compat.jax import (tree_map)\nfrom jax import (jit)",
        ),
        (
            "from jax import jit, \\\n  tree_map",
            "from jax import jit\nfrom compat.jax import tree_map",
        ),
        (
            "if x: from jax import jit, tree_map",
            "if x: from jax import jit; from compat.jax import tree_map",
        ),
        (
            "from jax import jit, tree_map; y = 1",
            "from jax import jit; from compat.jax import tree_map; y = 1",
        ),
    ],
)
def test_an_import_that_would_fail_comes_from_the_mirror(before, after):
    assert_rewrites(before, after)


def test_a_split_import_keeps_each_comment_with_its_name():
    assert_rewrites(
        """
        def f():
            from jax import (
                jit,  # compiles
                tree_map,  # maps
                vmap  # batches
            )  # done
        """,
        """
        def f():
            from jax import (
                jit,  # compiles
                vmap  # batches
            )
            from compat.jax import (
                tree_map  # maps
            )  # done
        """,
    )


def test_a_plain_import_of_a_lost_module_still_binds_jax():
    assert_rewrites(
        "import jax.linear_util\njax.linear_util.wrap_init(jax.jit(f))\n",
        "import jax\nimport compat\ncompat.jax.linear_util.wrap_init(jax.jit(f))\n",
    )
    assert_rewrites(
        "import jax\nimport jax.linear_util\njax.linear_util.wrap_init(f)\n",
        "import jax\nimport compat\ncompat.jax.linear_util.wrap_init(f)\n",
    )


def test_an_alias_made_by_assignment_is_followed():
    assert_rewrites(
        "import jax\nc = jax.core\nd = c\nd.Primitive\nf = jax.tree_map\nf(g)\n",
        "import jax\nimport compat\nc = jax.core\nd = c\ncompat.jax.core.Primitive\n"
        "f = compat.jax.tree_map\nf(g)\n",
    )


@pytest.mark.parametrize(
    ("differs", "steady"),
    [
        ("jax.jit(static_argnums=0)", "jax.jit(f, static_argnums=0), jax.jit(*args)"),
        ("jax.numpy.sort(x, kind='stable')", "jax.numpy.sort(x, axis=0)"),
        ("jax.lax.dot(x, y, 'highest')", "jax.lax.dot(x, y, precision='highest')"),
        ("jax.numpy.take_along_axis(x, i)", "jax.numpy.take_along_axis(x, i, axis=0)"),
        ("jax.interpreters.batching.broadcast(x, 2, 0)", "jax.interpreters.ad.Zero(aval)"),
        ("jax.pure_callback(f, shape, x, vectorized=True)", "jax.numpy.issubdtype(a, b)"),
    ],
)
def test_a_call_that_releases_take_differently_goes_through_the_mirror(differs, steady):
    assert_rewrites(
        f"import jax\n{differs}, {steady}\n",
        f"import jax\nimport compat\ncompat.{differs}, {steady}\n",
    )
    kinds = [finding.kind for finding in check(f"import jax\n{differs}, {steady}")]
    assert [kind for kind in kinds if kind != "result"] == ["call"]


def test_a_keyword_is_seen_through_partial():
    head = "from functools import partial\nimport jax.numpy as jnp\n"
    assert_rewrites(
        f"{head}partial(jnp.clip, a_max=1)\n",
        f"{head}import compat\npartial(compat.jax.numpy.clip, a_max=1)\n",
    )


@pytest.mark.parametrize(
    "text",
    [
        "import jax\njax.jit(f, static_argnums=0)(jax.numpy.clip(x, 0, 1))",
        "import jax\njax.tree_util.tree_map(f, jax.config.jax_enable_x64)",
        "import jax\ns = 'jax.tree_map'  # jax.tree_map\ngetattr(jax, 'tree_map', None)",
        "from .jax import tree_map\nfrom . import jax\njax.tree_map",
        "import myjax as jax\njax.tree_map",
        "import jaxopt\njaxopt.tree_map",
        "jax.tree_map",
        "import jax\nself.jax.tree_map\nf(jax).tree_map",
        "import jax\ndef f(jax):\n    return jax.tree_map",
        "import jax\ndef f():\n    jax.tree_map\n    jax = 1",
        "import jax\ndef f():\n  jax = 1\n  def g():\n    nonlocal jax\n    jax.tree_map",
        "import jax\nlambda *jax: jax.tree_map",
        "import jax\n[jax.tree_map for jax in others]",
        "import jax\nclass C:\n    jax = 1\n    jax.tree_map",
        "import jax\njax = Other()\njax.tree_map",
        "import jax.numpy as np\nimport cupy as np\nnp.trapz",
        "def f():\n    import jax\ndef g():\n    jax.tree_map",
        "class C:\n    import jax\n    def f(self):\n        jax.tree_map",
        "from jax import *\ndef tree_map(): pass\ntree_map()",
        "from jax.numpy import *\nbool(pow(1, 2))",
        "from __future__ import annotations\nimport jax\ndef f(k: jax.random.KeyArray): pass",
        "import jax, typing\nif typing.TYPE_CHECKING:\n    from jax.core import Primitive",
        "from jaxlib.mlir import ir\nfrom jaxlib import cpu_feature_guard\nir.Module",
        "from compat import jax\njax.tree_map",
        "from compat.jax import core\ncore.Primitive",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert_leaves(text)


@pytest.mark.parametrize(
    "text",
    [
        "class C:\n    jax = 1\n    def f(self):\n        return {}",
        "def f(jax={}): pass",
        "@{}\ndef f(jax): pass",
        "[jax for jax in {}(f, x)]",
        "def f():\n    jax = 1\n    def g():\n        global jax\n        return {}",
        "jax = {}",
        "s = f'é {{{}(f, x)!r:>9}}'",
        "é = 'ü' + {}",
        "match x:\n    case [y]:\n        {}",
        "try:\n    {}\nexcept ValueError:\n    pass",
        "try:\n    {}\nexcept AttributeError:\n    raise SystemExit",
        "try:\n    def f(): {}\nexcept Exception:\n    pass",
    ],
)
def test_what_only_looks_shadowed_or_guarded_is_rewritten(text):
    assert_rewrites(
        "import jax\n" + text.format("jax.tree_map"),
        "import jax\nimport compat\n" + text.format("compat.jax.tree_map"),
    )


def test_a_later_import_decides_what_a_name_means():
    assert_rewrites(
        "import cupy as np\nnp.trapz\nimport jax.numpy as np\nnp.trapz\n",
        "import cupy as np\nnp.trapz\nimport jax.numpy as np\nimport compat\n"
        "compat.jax.numpy.trapz\n",
    )


@pytest.mark.parametrize(
    "text",
    [
        "if gpu: import jax.numpy as np\nelse: import numpy as np\nnp.trapz",
        "import jax.numpy as np\ndef f():\n    np.trapz\nimport numpy as np",
        "import jax.numpy as np\nfor _ in x:\n    np.trapz\n    np = other",
        "import jax.numpy as np\n\nnp.trapz\ndef f():\n    global np\n    np = other",
        "from jax.numpy import *\nfrom mine import *\ntrapz",
    ],
)
def test_a_name_with_two_meanings_is_listed(text):
    assert_leaves(text, (3, "may stand for something else"))


def test_an_fstring_that_prints_its_source_is_listed():
    assert_leaves("import jax\nf'{jax.tree_map(f, x)=}'", (2, "by hand"))


@pytest.mark.parametrize(
    "text",
    [
        "import jax\njax.tree_map = jax.tree_util.tree_map\njax.tree_map(f, x)",
        "import jax\nsetattr(jax.core, 'Primitive', Mine)\njax.core.Primitive('p')",
        "import jax\ndel jax.tree_map",
    ],
)
def test_a_name_that_the_code_puts_on_jax_is_its_own(text):
    assert_leaves(text)


def test_a_module_that_the_code_patches_is_not_swapped_for_the_mirror():
    assert_leaves("from jax import linear_util as lu\nlu.cache = mine", (1, "sets attributes"))
    assert_leaves("import jax\njax.linear_util.cache = mine", (2, "sets attributes"))


def test_an_attribute_of_a_moved_class_can_be_set():
    assert_rewrites(
        "import jax\njax.core.Primitive.tag = 1\n",
        "import jax\nimport compat\ncompat.jax.core.Primitive.tag = 1\n",
    )


@pytest.mark.parametrize(
    "text",
    [
        "try:\n    from jax.extend.core import Primitive\n"
        "except ImportError:\n    from jax.core import Primitive\n",
        "import jax\ntry:\n    f = jax.tree.map\nexcept AttributeError:\n    f = jax.tree_map\n",
        "import jax\nf = jax.tree.map if hasattr(jax, 'tree') else jax.tree_map\n",
        "import jax\nif jax.__version_info__ < (0, 4, 24):\n    from jax import linear_util\n",
    ],
)
def test_code_that_already_chooses_is_left_alone(text):
    assert_leaves(text)


def test_a_probe_keeps_its_answer():
    assert_leaves(
        "try:\n    from jax import linear_util\n    OLD = True\n"
        "except ImportError:\n    OLD = False\n",
        (2, "The error is caught"),
    )


def test_a_fallback_that_can_fail_is_rewritten():
    text = "try:\n    from mine import P\nexcept ImportError:\n    from {} import Primitive as P\n"
    assert_rewrites(text.format("jax.core"), text.format("compat.jax.core"))


def test_compat_is_imported_no_sooner_than_jax_and_under_its_conditions():
    assert_rewrites(
        """
        import os
        os.environ["XLA_FLAGS"] = "x"
        try:
            import jax  # noqa
        except ImportError:
            jax = None
        def f():
            return jax.tree_map
        """,
        """
        import os
        os.environ["XLA_FLAGS"] = "x"
        try:
            import jax  # noqa
            import compat
        except ImportError:
            jax = None
        def f():
            return compat.jax.tree_map
        """,
    )


def test_compat_is_imported_once():
    assert_rewrites(
        "import jax\nimport jax.numpy as jnp\nimport mine\njax.tree_map(jnp.trapz)\n",
        "import jax\nimport jax.numpy as jnp\nimport mine\nimport compat\n"
        "compat.jax.tree_map(compat.jax.numpy.trapz)\n",
    )
    head = "import jax\n\nimport compat\n"
    assert_rewrites(f"{head}jax.tree_map\n", f"{head}compat.jax.tree_map\n")


@pytest.mark.parametrize(
    "line",
    ["from . import compat", "def f(compat): pass", "print(compat)", "def f(): import compat"],
)
def test_another_compat_keeps_its_name(line):
    assert_rewrites(
        f"{line}\nimport jax\njax.tree_map\n",
        f"{line}\nimport jax\nimport compat as jax_compat\njax_compat.jax.tree_map\n",
    )


def test_a_local_import_hides_nothing_from_earlier_lines():
    text = """
if True:
    import jax
def f():
    first = jax.tree_map(abs, [-1])
    import jax.numpy as jnp
    return first, float(jnp.trapz(jnp.ones(3)))
"""
    namespace = {}
    exec(rewrite(text).source, namespace)
    assert namespace["f"]() == ([1], 2.0)


def test_a_private_name_changes_only_if_the_table_shows_that_it_breaks():
    assert_rewrites(
        "from jax._src.lib import xla_client as xc\nxc.ops\n",
        "from compat.jaxlib import xla_client as xc\nxc.ops\n",
    )
    assert_rewrites(
        "from jax._src.api import _vjp\n_vjp(f)", "from compat.jax._src.api import _vjp\n_vjp(f)"
    )
    for text in (
        "from jax._src.lib import xla_client as xc\nxc.OpSharding",
        "from jax._src.core import Primitive",
        "from jax._src import traceback_util",
        "import jax._src.source_info_util as info",
    ):
        assert_leaves(text, (1, "is private"))


def test_what_cannot_be_converted_is_listed_with_advice():
    result = rewrite("import jax\n\njax.experimental.maps.xmap(f)\njax.mask(x)\n")
    assert [note.line for note in result.notes] == [3, 4]
    assert "compat.shard_map" in result.notes[0].message
    assert "jax.mask" in result.notes[1].message


def test_every_name_that_the_mirror_mends_is_rewritten_and_resolves():
    paths = [p for entry in entries() if not isinstance(entry, Gone) for p in entry.spellings]
    works = census.works()
    mended = [path for path in paths if standing(path).absent and "." not in works.get(path, ".")]
    mended.remove("jax.config.config")  # It was only ever imported: jax.config is an object.
    assert len(mended) > 200
    imports = "".join("from {} import {}\n".format(*p.rsplit(".", 1)) for p in mended)
    uses = "".join(f"{path}\n" for path in mended)
    for before, after in (
        (imports, imports.replace("from ", "from compat.")),
        (
            f"import jax, jaxlib\n{uses}",
            "import jax, jaxlib\nimport compat\n" + "".join(f"compat.{p}\n" for p in mended),
        ),
    ):
        assert_rewrites(before, after)
        exec(after, {})


@pytest.mark.parametrize(
    "imports",
    [
        "try: import jax.numpy as np\nexcept ImportError: import numpy as np",
        "if cpu: import numpy as np\nelse: import jax.numpy as np",
    ],
)
def test_a_fallback_to_numpy_goes_on_working_without_jax(imports):
    assert_leaves(f"{imports}\nnp.trapz(y)\n", (3, "Write compat.jax.numpy.trapz by hand"))
