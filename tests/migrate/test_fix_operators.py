import importlib

import pytest

import compat
from compat.migrate.operators import REPLACEMENTS

from .tools import assert_leaves, assert_rewrites

pytestmark = pytest.mark.any_jax


@pytest.mark.parametrize(
    ("statement", "use", "path"),
    [
        ("import brainpy.math as bm", "bm.XLACustomOp", "brainpy.XLACustomOp"),
        ("import brainpy as bp", "bp.math.CustomOpByNumba", "brainpy.CustomOpByNumba"),
        ("import brainpy.math", "brainpy.math.defjvp.__doc__", "brainpy.defjvp.__doc__"),
        ("import brainpy.math as bm", "bm.event.csrmv", "brainpy.event.csrmv"),
        ("from brainpy.math import sparse", "sparse.csr_to_coo", "brainpy.sparse.csr_to_coo"),
        ("import brainpy as bp", "bp.math.jitconn.mv_prob_homo", "brainpy.jitconn.mv_prob_homo"),
        ("from brainpy import math", "math.eval_shape", "brainpy.eval_shape"),
        ("from brainpy.math import sharding", "sharding.NEU_AXIS", "brainpy.sharding.NEU_AXIS"),
        (
            "from brainpy._src.math import op_register",
            "op_register.register_op_with_numba",
            "brainpy.register_op_with_numba",
        ),
        ("import brainstate as bst", "bst.event.XLACustomOp", "brainstate.XLACustomOp"),
    ],
)
def test_a_use_moves_and_its_import_goes(statement, use, path):
    notes = [(2, "tracks compat.Variable")] if "shape" in use or "sharding" in use else []
    assert_rewrites(f"{statement}\nx = {use}\n", f"import compat\nx = compat.{path}\n", *notes)


def test_imports_of_single_names_move():
    assert_rewrites(
        """
        from brainpy._src.math.op_register import (register_op_with_numba as register,
                                                   register_general_batching)
        from brainstate.event import XLACustomOp, defjvp
        """,
        """
        from compat.brainpy import (register_op_with_numba as register,
                                                   register_general_batching)
        from compat.brainstate import XLACustomOp, defjvp
        """,
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import brainpy.math as bm\n", ""),
        ("import os, brainpy.math as bm\n", "import os\n"),
        ("import brainpy.math as bm  # why\n", "# why\n"),
        ("x = 1; import brainpy.math as bm\n", "x = 1; pass\n"),
        ("if x:\n    import brainpy.math as bm\n", "if x:\n    pass\n"),
        ("if x:\n    import brainpy.math as bm\n    y = 1\n", "if x:\n    y = 1\n"),
    ],
)
def test_dropping_an_import_leaves_valid_code(before, after):
    assert_rewrites(
        f"import compat\n{before}bm.defjvp\n", f"import compat\n{after}compat.brainpy.defjvp\n"
    )


def test_the_remaining_uses_are_listed_once_each_and_keep_the_import():
    assert_rewrites(
        "import brainpy.math as bm\nbm.defjvp\nbm.zeros(1)\nbm.zeros(2)\nbm.Variable(1)\n",
        "import brainpy.math as bm\nimport compat\ncompat.brainpy.defjvp\n"
        "bm.zeros(1)\nbm.zeros(2)\nbm.Variable(1)\n",
        (3, "brainpy.math.zeros has no stand-in"),
        (5, "is not compat.Variable"),
    )


@pytest.mark.parametrize("tool", ["eval_shape", "VariableStack", "sharding.device_mesh"])
def test_tools_that_must_see_brainpys_state_stay_beside_it(tool):
    assert_leaves(
        f"import brainpy.math as bm\nv = bm.Variable(1)\nbm.{tool}(f)\n",
        (2, "is not compat.Variable"),
        (3, "does not see brainpy's own variables"),
    )


@pytest.mark.parametrize("line", ["__all__ = ['bm']", "eval('bm.ones(1)')"])
def test_an_import_that_a_string_mentions_stays(line):
    assert_rewrites(
        f"import brainpy.math as bm\nbm.defjvp\n{line}\n",
        f"import brainpy.math as bm\nimport compat\ncompat.brainpy.defjvp\n{line}\n",
        (1, "if it is unused"),
    )


def test_a_star_import_stays():
    assert_rewrites(
        "from brainpy.math import *\nXLACustomOp(sum)\n",
        "from brainpy.math import *\nimport compat\ncompat.brainpy.XLACustomOp(sum)\n",
        (1, "if it is unused"),
    )


def test_an_op_with_a_taichi_kernel_stays():
    assert_leaves(
        "import taichi\nfrom brainpy.math import XLACustomOp\n", (2, "numba kernels only")
    )


@pytest.mark.parametrize(
    "text",
    [
        "from .brainpy.math import XLACustomOp",
        "import mine as bm  # brainpy\nbm.XLACustomOp",
        "x = 'from brainpy.math import XLACustomOp'",
        "import brainpylib\nbrainpylib.math.XLACustomOp  # brainpy",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert_leaves(text)


def test_a_shadowed_or_doubtful_alias_is_left_alone():
    assert_leaves("import brainpy.math as bm\nlambda bm: bm.defjvp\n", (1, "if it is unused"))
    assert_leaves("import brainpy.math as bm\nif x: bm = y\nbm.defjvp\n", (3, "by hand"))


def test_the_replacements_are_the_public_names_of_our_adapters():
    inner = {f"brainpy.{name}" for name in ("event", "jitconn", "sharding", "sparse")}
    modules = ("brainpy", "brainstate", *inner)
    public = {
        f"{module}.{name}"
        for module in modules
        for name in importlib.import_module(f"{compat.__name__}.{module}").__all__
    }
    replacements = {replacement.path for replacement in REPLACEMENTS.values()}
    assert replacements == public - inner - {"brainpy.Variable"}
