"""The expected releases are written out, from JAX's changelog and real installs."""

import sys

import pytest

from compat._names import census
from compat.migrate import checker, support
from tests.migrate.tools import NEW, OLD, command, report, source

pytestmark = pytest.mark.any_jax

NEWEST = census.releases()[-1]
ALL = f"0.4.13 to {NEWEST}"


def runs_on(text):
    return support.describe(checker.runs_on(checker.check("import jax\n" + source(text))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("jax.jit(jax.numpy.sin)", ALL),
        ("jax.tree_map", "0.4.13 to 0.5.3"),
        ("jax.tree.map", f"0.4.25 to {NEWEST}"),
        ("jax.tree.map, jax.tree_map", "0.4.25 to 0.5.3"),
        ("jax.shard_map, jax.tree_map", ""),
        ("import jax.linear_util", "0.4.13 to 0.4.23"),
        ("from jax.experimental.maps import xmap", "0.4.13 to 0.4.30"),
        ("jax.numpy.clip(x, a_min=0)", "0.4.13 to 0.9.2"),
        ("jax.numpy.clip(x, 0, 1)", ALL),
        ("jax.remat(f, concrete=False)", "0.4.13 to 0.9.2"),
        ("jax.interpreters.ad.Zero.from_value", "0.4.13 to 0.4.33"),
        ("jax.ops.index_update", ""),
        ("jax.interpreters.xla._DeviceArray", ""),
        ("import compat\ncompat.jax.ops.index_update, compat.jax.api.jit", ALL),
        ("import compat\ncompat.jax.api.never", ""),
        ("jax.config.FLAGS.jax_enable_x64", "0.4.13 to 0.4.19"),
        ("from jax import config\nconfig.define_bool_state('a', True, '')", "0.4.13 to 0.4.19"),
        ("jax.config.update('jax_spmd_mode', 'allow_all')", "0.4.13 to 0.6.0"),
        ("jax.config.jax_array", "0.4.13"),
        ("jax.config.update('jax_enable_x64', True), jax.config.update('mine', 1)", ALL),
        ("jax.config.update('jax_host_callback_inline', True)", ALL),
        ("import jaxlib.version\njaxlib.version.__version__, jaxlib.lapack", ALL),
        ("jax.config.jax_enable_x64, jax.__file__, jax.numpy.pi.real", ALL),
        ("import compat\ncompat.jax.tree_map, compat.jax.numpy.clip(x, a_min=0)", ALL),
        ("from compat.jax.experimental.maps import xmap", "0.4.13 to 0.4.30"),
        ("from brainpy.math import CustomOpByNumba", "0.4.13 to 0.4.23"),
        ("from compat.brainpy import CustomOpByNumba", ALL),
    ],
)
def test_names_modules_and_keywords_set_bounds(text, expected):
    assert runs_on(text) == expected


@pytest.mark.parametrize(
    "test",
    [
        "jax.__version_info__ >= (0, 4, 25)",
        "not jax.version.__version_info__[:3] < (0, 4, 25)",
        "hasattr(jax, 'tree')",
        "hasattr(jax, 'tree') or hasattr(jax, 'shard_map')",
        "Version(jax.__version__) > Version('0.4.24')",
        "Version(version('jax')).release >= (0, 4, 30)",
        "Version(jax.__version__).minor >= 5",
        "tuple(int(x) for x in jax.__version__.split('.')[:2]) >= (0, 5)",
        "tuple(map(int, jax.__version__.split('.'))) >= (0, 5)",
        "not jax.__version__.startswith('0.4.')",
        "IS_NEW",
    ],
)
def test_a_branch_on_the_release_is_followed(test):
    head = (
        "from importlib.metadata import version\nfrom packaging.version import Version\n"
        "IS_NEW = jax.__version_info__ >= (0, 5)\n"
    )
    assert runs_on(f"{head}f = jax.tree.map if {test} else jax.tree_map") == ALL
    assert runs_on(f"{head}f = jax.tree_map if {test} else jax.tree.map") == "0.4.25 to 0.5.3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if unknown(): jax.tree_map", "0.4.13 to 0.5.3"),
        ("DEBUG = False\nif DEBUG: jax.tree_map", "0.4.13 to 0.5.3"),
        ("if hasattr(jax, 'tree_map') and x: jax.tree_map", ALL),
        ("if hasattr(jax, 'tree_map') or x: jax.tree_map", "0.4.13 to 0.5.3"),
        ("hasattr(jax, 'tree_map') and jax.tree_map", ALL),
        ("if hasattr(jax.lax, 'never_there'): jax.lax.never_there", ALL),
        ("def f():\n  if hasattr(jax, 'tree'): return jax.tree.map\n  return jax.tree_map", ALL),
        ("try: jax.tree_map\nexcept AttributeError: pass", ALL),
        ("try: jax.tree_map\nexcept ImportError: pass", "0.4.13 to 0.5.3"),
        ("try: from jax import tree_map\nexcept ModuleNotFoundError: pass", "0.4.13 to 0.5.3"),
        ("try: import jax.linear_util\nexcept ModuleNotFoundError: pass", ALL),
        ("try: from jax import tree_map\nexcept ImportError: raise Old", "0.4.13 to 0.5.3"),
        ("try: jax.numpy.clip(x, a_min=0)\nexcept TypeError: pass", ALL),
        (
            "try: jax.shard_map\nexcept Exception: jax.tree_map",
            f"0.4.13 to 0.5.3, 0.6.1 to {NEWEST}",
        ),
        ("try: from jax import tree_map\nexcept ImportError: pass\nelse: jax.core.Primitive", ALL),
        ("try: import jax.linear_util as lu\nexcept ImportError: lu = None\nlu.wrap_init", ALL),
        (
            "try:\n  from jax import tree_map\n  OLD = True\nexcept ImportError:\n  OLD = False\n"
            "if OLD: jax.core.Primitive",
            ALL,
        ),
        (
            "from contextlib import suppress\nwith suppress(ImportError): import jax.linear_util",
            ALL,
        ),
        ("if jax.__version_info__ > (0, 4, 23): raise Old", "0.4.13 to 0.4.23"),
        ("assert jax.__version__ == '0.4.20'", "0.4.20"),
        ("if jax.__version_info__ > (0, 4, 23) and gpu: raise Old", ALL),
        ("if jax.__version_info__ > (0, 4, 23): sys.exit('Too new')", "0.4.13 to 0.4.23"),
        ("import builtins\nif builtins.any(x): jax.tree_map", "0.4.13 to 0.5.3"),
        ("try: from jax import tree_map\nexcept ImportError: pass\ntree_map(f)", "0.4.13 to 0.5.3"),
        ("try: from jax import tree_map\nexcept ImportError: pass\nelse: tree_map(f)", ALL),
        ("if hasattr(jax, 'tree'): from jax import tree\ntree.map", f"0.4.25 to {NEWEST}"),
        ("if hasattr(jax, 'tree'): from jax import tree\nif hasattr(jax, 'tree'): tree.map", ALL),
        ("jax.tree_map = logged(jax.tree_map)", "0.4.13 to 0.5.3"),
        ("jax.tree_map = jax.tree_util.tree_map\njax.tree_map(f)", ALL),
        ("def f(): raise NotImplementedError", ALL),
        ("if hasattr(jax.config, 'define_bool_state'): jax.config.FLAGS", ALL),
        ("if 'jax_array' in jax.config.values: jax.config.update('jax_array', True)", ALL),
        ("try: jax.config.update('jax_array', True)\nexcept AttributeError: pass", ALL),
        (
            "try: jax.config.update('check_vma', True)\n"
            "except AttributeError: jax.config.update('jax_spmd_mode', 'allow_all')",
            ALL,
        ),
        ("x = jax.__version__ >= '0.4.16'", "0.4.13 to 0.9.2"),
    ],
)
def test_guards_count_only_where_they_surely_hold(text, expected):
    assert runs_on(text) == expected


def test_the_report_names_the_line_that_sets_each_bound(here, capsys):
    (here / "a.py").write_text("import jax\njax.tree.map\njax.numpy.clip(x, a_min=0)\n")
    (here / "b.py").write_text(OLD)
    status, out, _ = command(capsys, "check", ".")
    assert status == 1
    assert f"b.py:3: jax.tree_map is missing on JAX 0.6.0 to {NEWEST}. Use compat.jax." in out
    assert out.splitlines()[-4:-1] == [
        "Checked 2 files. The code can run on JAX 0.4.25 to 0.5.3.",
        "  Lower bound 0.4.25: a.py:2 (jax.tree.map)",
        "  Upper bound 0.5.3: b.py:3 (jax.tree_map)",
    ]
    _, found = report(capsys, "check", ".")
    assert (found["runs_on"][0], found["runs_on"][-1], found["files"]) == ("0.4.25", "0.5.3", 2)
    assert [
        (bound["side"], bound["release"], cause["file"], cause["line"])
        for bound in found["bounds"]
        for cause in bound["set_by"]
    ] == [("lower", "0.4.25", "a.py", 2), ("upper", "0.5.3", "b.py", 3)]


def test_the_verdict_owns_up_to_lines_that_it_could_not_judge(here, capsys):
    (here / "a.py").write_text("import jax\njax.jit(f, None, None, (0,))\n")
    assert command(capsys, "check", ".")[1].endswith(
        "1 warning above may rule out more releases.\n"
    )


def test_names_that_numpy_dropped_are_warnings_that_the_verdict_counts(here, capsys):
    (here / "a.py").write_text("import numpy as np\nfrom scipy.signal import hann\nnp.float_\n")
    status, out, _ = command(capsys, "check", ".")
    assert status == 0
    assert "a.py:3: Warning: numpy.float_ is missing from today's NumPy. Write numpy.float64" in out
    assert out.endswith("2 warnings above will rule out releases of NumPy or SciPy.\n")


def test_bounds_that_cross_are_both_named(here, capsys):
    (here / "a.py").write_text("import jax\njax.shard_map\njax.tree_map\njax.tree.map\n")
    _, out, _ = command(capsys, "check", "a.py")
    assert out.splitlines()[-4:-1] == [
        f"Checked 1 file. The code can run on no JAX from {ALL}.",
        "  Lower bound 0.6.1: a.py:2 (jax.shard_map)",
        "  Upper bound 0.5.3: a.py:3 (jax.tree_map)",
    ]


@pytest.mark.parametrize(
    ("wanted", "status"),
    [
        ("0.4.23", 0),
        (">=0.4.30,<0.6", 0),
        ("<=0.6", 1),
        ("newest", 1),
        ("installed", 1),
        ("0.4.16", 0),
        ("0.5.3,0.4.23", 0),
        (">=0.5.4,<0.6", 1),
        (">=9", 1),
        ("0.4.12", 2),
        (">0.6,<0.5", 2),
        ("soon", 2),
    ],
)
def test_the_exit_code_says_whether_the_wanted_releases_work(here, capsys, wanted, status):
    (here / "a.py").write_text(OLD)
    assert command(capsys, "check", "a.py", "--jax", wanted)[0] == status


def test_a_file_that_cannot_be_read_is_never_a_pass(here, capsys):
    (here / "good.py").write_text(NEW)
    assert command(capsys, "check", ".")[0] == 0
    (here / "bad.py").write_text("print 'x'\n")
    status, out, _ = command(capsys, "check", ".")
    assert status == 3
    assert "bad.py:1: Not checked" in out
    assert "can run on" not in command(capsys, "check", "bad.py")[1]


def test_seeded_streams_get_one_warning_with_the_setting(here, capsys):
    for name in ("a.py", "b.py"):
        (here / name).write_text("from jax import random\nrandom.normal(k)\nrandom.gamma(k, 1)\n")
    status, found = report(capsys, "check", ".")
    assert status == 0
    assert [(w["file"], w["line"], w["name"]) for w in found["warnings"]] == [
        ("a.py", 2, "0.5.0"),
        ("a.py", 3, "0.4.14"),
    ]
    assert '"jax_threefry_partitionable", False' in found["warnings"][0]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "import jax, random\nrandom.gauss()",
        "import jax\njax.config.update('jax_threefry_partitionable', False)\njax.random.normal(k)",
    ],
)
def test_other_or_settled_streams_get_none(text):
    assert checker.check(text) == []


def test_check_needs_no_extra(here, capsys, monkeypatch):
    (here / "a.py").write_text(OLD)
    (here / ".gitignore").write_text("build/\n")
    for name in ("libcst", "pathspec"):
        monkeypatch.setitem(sys.modules, name, None)
    status, out, err = command(capsys, "check", ".")
    assert (status, "0.4.13 to 0.5.3" in out, "pip install pathspec" in err) == (1, True, True)
    status, _, err = command(capsys, "migrate", ".")
    assert (status, "pip install 'jax-compat[migrate]'" in err) == (2, True)
